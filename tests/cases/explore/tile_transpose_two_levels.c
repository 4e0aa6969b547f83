// sketch: for i by 16 { for j by 16 { for i by 4 { for j by 4 { for j { for i { out = in; } } } } } }
// shows: \+= 16
// shows: \+= 4
void kernel(int n, int m, const float *in, float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) out[j * n + i] = in[i * m + j];
}
