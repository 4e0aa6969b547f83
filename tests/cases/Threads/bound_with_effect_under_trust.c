// script: Omp.parallel_for([cFor("i")], trust="the cells differ")
// expect: refuse
// says: its bounds assign a variable
void kernel(int n, int *a) {
  for (int i = 0; i < n--; i++) a[i] = 0;
}
