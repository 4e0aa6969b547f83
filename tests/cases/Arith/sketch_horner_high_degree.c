// sketch: y = (_ * x + _) * x + _;
// flags: --fp relaxed
// lacks: x \* x
float kernel(float x, const float *c) {
  float y = c[0] + c[1] * x + 0.1f * x * x - 3 * x * x * x + c[4] * x * x * x * x + c[5] * x * x * x * x * x;
  return y;
}
