// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `gain`
_Thread_local double gain;
void kernel(int n, double *restrict a) {
  for (int i = 0; i < n; i++)
    a[i] *= gain;
}
