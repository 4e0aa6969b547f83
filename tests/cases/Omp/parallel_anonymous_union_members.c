// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: dependence through `a`
typedef union { struct { float x, y; }; struct { float u, v; }; } V;
void kernel(int n, V *restrict a) {
  for (int i = 1; i < n; i++) a[i].x = a[i - 1].u + 1;
}
