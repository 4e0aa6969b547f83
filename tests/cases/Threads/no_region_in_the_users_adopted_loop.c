// script: Omp.adopt([cFor("i")])
// script: Omp.parallel_for([cFor("j")])
// expect: refuse
// says: already runs in a parallel region
void kernel(int n, float (*restrict a)[n]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] += 1;
}
