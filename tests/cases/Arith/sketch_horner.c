// sketch: for i { y = (_ * x + _) * x + _; }
// flags: --fp relaxed
// shows: y\[i\] = \(a \* x\[i\] \+ b\) \* x\[i\] \+ c;
void kernel(int n, double *y, const double *x, double a, double b, double c) {
  for (int i = 0; i < n; i++) y[i] = a * x[i] * x[i] + b * x[i] + c;
}
