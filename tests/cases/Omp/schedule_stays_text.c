// script: Omp.parallel_for([cFor("i")], schedule="static) if(0")
// expect: unusable
// says: not a schedule
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
