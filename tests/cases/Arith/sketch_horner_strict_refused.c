// sketch: for i { y = (_ * x + _) * x + _; }
// expect: refuse
// says: --fp relaxed
void kernel(int n, double *y, const double *x, double a, double b, double c) {
  for (int i = 0; i < n; i++) y[i] = a * x[i] * x[i] + b * x[i] + c;
}
