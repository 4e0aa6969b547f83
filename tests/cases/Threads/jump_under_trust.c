// script: Omp.parallel_for([cFor("i")], trust="the cells differ")
// expect: refuse
// says: OpenMP allows no jump out of a loop
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++)
    if (!a[i]--) break;
}
