// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: already runs in a parallel region
void kernel(int n, float *restrict a) {
#pragma omp parallel
#pragma omp single
  {
    for (int i = 0; i < n; i++) a[i] += 1;
  }
}
