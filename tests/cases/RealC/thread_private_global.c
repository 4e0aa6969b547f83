// sketch: function kernel
// sketch: parallel for i { y = _; }
// expect: refuse
// says: `gain` is another variable in each thread
float gain;
#pragma omp threadprivate(gain)

void kernel(int n, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = y[i] * gain;
}
