// sketch: for i by {12, 20} { for j by ? { for i by {8, 5} { for i { for j { out = _; } } } } }
// shows: (?s)\+= 20.*\+= 5
void kernel(int n, int m, const float *in, float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) out[j * n + i] = in[i * m + j];
}
