// script: Omp.parallel_for([cFor("i")])
// script: Flow.only_when("n++ > 0", [cFunDef("kernel")])
// expect: unusable
// says: not a comparison without effects
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] += 1;
}
