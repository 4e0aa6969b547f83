// sketch: function kernel
// sketch: parallel for i { y = _; }
// shows: MAX\(x\[i\], 0\.0f\)
#define MAX(a, b) ({ __typeof__(a) a_ = (a); __typeof__(b) b_ = (b); a_ > b_ ? a_ : b_; })
void kernel(int n, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = MAX(x[i], 0.0f);
}
