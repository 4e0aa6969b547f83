// sketch: simd for i { ... }
#include <algorithm>
#include <cmath>
void kernel(int n, const float *in, float *out, float low, float high) {
  for (int i = 0; i < n; i++)
    if (in[i] != 0) out[i] = std::min(std::max(std::sqrt(std::abs(in[i])), low), high) + std::floor(in[i]);
}
