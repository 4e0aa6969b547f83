// sketch: for i by 8 { for j by 8 { ... } }
// sketch: then
// sketch: parallel for i by 8 { for j by 8 { for i by 2 { for j { unroll for i { out = _; } } } } }
// shows: omp parallel
void kernel(int n, int m, const float *in, float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) out[j * n + i] = in[i * m + j];
}
