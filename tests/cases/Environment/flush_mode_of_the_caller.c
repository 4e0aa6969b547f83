// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: by `ldmxcsr`, and each thread has its own
void kernel(int n, float *x) {
  for (int i = 0; i < n; i++) x[i] *= 1e-30f;
}
void flush(unsigned mode) { __asm__ volatile("ldmxcsr %0" : : "m"(mode)); }
