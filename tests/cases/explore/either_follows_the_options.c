// sketch: either { for i by 4 { unroll for i { total += _; } } } or { simd for i { total += _; } }
// flags: --fp relaxed
// shows: simd|vector_size
float kernel(int n, const float *a) {
  float total = 0;
  for (int i = 0; i < n; i++) total += a[i] * a[i];
  return total;
}
