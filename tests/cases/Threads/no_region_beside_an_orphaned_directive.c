// script: Omp.parallel_for([cFor("j")])
// expect: refuse
// says: already runs in a parallel region
void kernel(int n, float *restrict a, float *restrict own) {
#pragma omp for
  for (int i = 0; i < n; i++) a[i] += 1;
  for (int j = 0; j < n; j++) own[j] = a[j];
}
