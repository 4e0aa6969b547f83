// script: Loop.tile(4,[cFor("i")])
// expect: refuse
// says: its bound depends on `size`
int calls;
static int size(int n) { calls++; return n; }
void kernel(int n, double *restrict a) {
  for (int i = 0; i < size(n); i++) a[i] += 1;
}
