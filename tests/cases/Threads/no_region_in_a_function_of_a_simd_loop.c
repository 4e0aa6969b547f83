// script: Omp.parallel_for([cFor("j")])
// expect: refuse
// says: no parallel loop inside a simd loop
static void row(int n, float *restrict a) {
  for (int j = 0; j < n; j++) a[j] += 1;
}
void kernel(int n, float (*a)[n]) {
#pragma omp simd
  for (int i = 0; i < n; i++) row(n, a[i]);
}
