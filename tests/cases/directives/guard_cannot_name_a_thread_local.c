// script: Loop.reverse([cFor("i")])
// expect: refuse
// says: each thread has a `cells` of its own
static _Thread_local int cells[512];
void kernel(int n, int *out) {
  int *p = cells;
#pragma omp parallel for
  for (int r = 0; r < 8; r++)
    for (int i = 1; i < n; i++) out[r * 64 + i] = p[r * 64 + i - 1] + 1;
}
