// script: Omp.parallel_for([cFor("i")])
// flags: --cflags=-frounding-math
// expect: refuse
// says: by `-frounding-math`, and each thread has its own
void kernel(int n, float *x) {
  for (int i = 0; i < n; i++) x[i] /= 3;
}
