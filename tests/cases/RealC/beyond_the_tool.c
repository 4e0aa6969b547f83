// sketch: function kernel
// sketch: parallel for i { y = _; }
// expect: refuse
// says: a `cleanup` attribute
static void release(float **y) { **y = 0; }
void kernel(int n, float *y) {
  for (int i = 0; i < n; i++) {
    float *first __attribute__((cleanup(release))) = y;
    y[i] = 1;
  }
}
