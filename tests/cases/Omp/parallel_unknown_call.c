// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `measure`
double measure(int i);
void kernel(int n, double *restrict a) {
  for (int i = 0; i < n; i++)
    a[i] = measure(i);
}
