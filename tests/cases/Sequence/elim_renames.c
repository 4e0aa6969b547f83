// script: Sequence.elim([cLabel("inner")])
void kernel(int *a) {
  int t = 1;
  inner: { int t = 2; a[0] = t; }
  a[1] = t;
}
