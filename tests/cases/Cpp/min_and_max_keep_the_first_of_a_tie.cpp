// command: verify
// shows: proved
#include <algorithm>
void kernel(float a, float b, float *out) {
  out[0] = std::min(a, b);
  out[1] = std::max(a, b);
  out[2] = std::max<double>(a, 0);
}
// file: b.cpp
void kernel(float a, float b, float *out) {
  out[0] = b < a ? b : a;
  out[1] = a < b ? b : a;
  out[2] = (double)a < 0.0 ? 0.0 : (double)a;
}
