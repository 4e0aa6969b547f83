// sketch: for j by 16 { ... for k by 64 { stage sum for k { simd for j { sum += _; } } } ... }
// flags: --vector-bytes 32
// shows: sum\[jv\] \+=
// lacks: sum_copy
void kernel(int n, float *y, const float *a) {
  for (int j = 0; j < n; j++) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[k * n + j];
    y[j] = sum;
  }
}
