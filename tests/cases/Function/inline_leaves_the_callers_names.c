// script: Function.inline([cCall("norm")])
// shows: double sum = .*sum2
static double norm(const double *v) { double sum = v[0] * v[0]; sum += v[1] * v[1]; return sum; }
void kernel(double *a) {
  double sum = norm(a);
  a[0] = sum;
}
