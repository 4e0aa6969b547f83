// sketch: parallel for y by 4 {
// sketch:   for x by 8 {
// sketch:     for y {
// sketch:       ...
// sketch:       unroll for dy { unroll for dx { simd for x { total += _; } } }
// sketch:       ...
// sketch:     }
// sketch:   }
// sketch: }
// shows: omp parallel
void kernel(int h, int w, const float *src, const float taps[3][3], float *dst) {
  for (int y = 0; y < h - 2; y++)
    for (int x = 0; x < w - 2; x++) {
      float total = 0;
      for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) total += src[(y + dy) * w + x + dx] * taps[dy][dx];
      dst[y * (w - 2) + x] = total;
    }
}
