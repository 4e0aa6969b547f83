// sketch: store sum in x
// sketch: for i { ... }
// expect: refuse
// says: no cell of `x` receives `sum`
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) {
    float sum = x[i];
    y[i] = sum;
  }
}
