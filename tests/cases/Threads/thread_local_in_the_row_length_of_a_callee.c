// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `width` is another variable in each thread
_Thread_local int width;
static float below(const float a[][width]) { return a[1][0]; }
void kernel(int n, float *restrict a, const float *restrict b) {
  for (int i = 0; i < n; i++) a[i] = below((const void *)(b + i));
}
