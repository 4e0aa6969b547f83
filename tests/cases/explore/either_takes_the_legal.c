// sketch: either { simd for i { total += _; } } or { for i by 4 { unroll for i { total += _; } } }
// lacks: simd|vector_size
// shows: \+= 4
float kernel(int n, const float *a) {
  float total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}
