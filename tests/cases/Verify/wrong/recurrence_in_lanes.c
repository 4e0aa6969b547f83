// command: verify
// expect: refuse
// says: depend on each other
void kernel(int n, int *a) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}
// file: b.c
void kernel(int n, int *a) {
#pragma omp simd
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}
