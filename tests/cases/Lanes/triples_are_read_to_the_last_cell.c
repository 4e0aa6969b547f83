// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: shuffle\(
void kernel(int n, const float *rgb, float *out, float *last) {
  for (int i = 0; i < n; i++) {
    float grey = rgb[3 * i] + rgb[3 * i + 1];
    if (grey > 1) grey = grey * grey;
    out[3 * i] = grey;
    out[3 * i + 1] = grey + last[n - 1 - i];
    out[3 * i + 2] = -grey;
  }
}
