// script: Loop.reverse([cFor("i")])
// expect: refuse
// says: would have to list `q`
void kernel(int n, int *out, int *q) {
  int *p = q;
#pragma omp parallel for default(none) shared(out, p, n)
  for (int r = 0; r < 8; r++)
    for (int i = 1; i < n; i++) out[r * 64 + i] = p[r * 64 + i - 1] + 1;
}
