// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: the file defines a function of OpenMP
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
int omp_get_thread_num(void) { return 0; }
