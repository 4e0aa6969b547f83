// script: Omp.parallel_for([cFor("i")], trust="the cells differ")
// expect: refuse
// says: its body assigns the index
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) i += a[i];
}
