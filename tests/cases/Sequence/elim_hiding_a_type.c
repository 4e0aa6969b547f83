// script: Sequence.elim([cLabel("inner")])
typedef long T;
int kernel(int x, int *a) {
inner: {
  char T = x;
  a[0] = T;
}
  return sizeof(T);
}
