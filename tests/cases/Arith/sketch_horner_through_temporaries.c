// sketch: return (_ * x + _) * x + _;
// flags: --fp relaxed
// lacks: x2
double kernel(double x, double a, double b) {
  const double x2 = x * x;
  return a * x2 * x + b * x2 + 3 * x + 1;
}
