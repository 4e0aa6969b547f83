// script: Omp.parallel_for([cFor("i")])
// script: Loop.slide([cFor("i")], size=3, step=2)
// expect: refuse
// says: the loop is parallel
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 1;
}
