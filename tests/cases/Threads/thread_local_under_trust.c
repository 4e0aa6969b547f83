// script: Omp.parallel_for([cFor("i")], trust="no two iterations share a cell")
// expect: refuse
// says: `gain` is another variable in each thread
_Thread_local float gain;
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] *= gain;
}
