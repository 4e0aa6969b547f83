// script: Sequence.elim([cLabel("inner")])
// expect: refuse
// says: the braces matter
void kernel(int *a) {
  inner: { int *restrict p = a; p[0] = 1; }
  a[0]++;
}
