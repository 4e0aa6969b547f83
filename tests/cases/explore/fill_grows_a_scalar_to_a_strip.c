// sketch: for z by 4 { for z { first = _; } }
// flags: --fill
// shows: float\d* sum\[\d{1,4}\]
// lacks: allocate
// args: n=2500 first=2500 y=2500 x=2564 taps=64
void kernel(int n, float *first, float *y, const float *x, const float *taps) {
  for (int z = 0; z < n; z++) first[z] = 0;
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < 64; k++) sum += taps[k] * x[i + k];
    y[i] = sum;
  }
}
