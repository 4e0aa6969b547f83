// script: Omp.simd([cFor("i")])
// expect: refuse
// says: no parallel loop inside a simd loop
static void row(int n, float *restrict a) {
#pragma omp parallel for
  for (int j = 0; j < n; j++) a[j] += 1;
}
void kernel(int n, float (*a)[n]) {
  for (int i = 0; i < n; i++) row(n, a[i]);
}
