// command: optimize
// shows: if \(squares\) \{[\s\S]*ot_unroll
// says: moved a test out of a loop
void kernel(int n, int squares, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) {
        float d = a[i * n + k] - b[j * n + k];
        if (squares) sum += d * d;
        else sum += d;
      }
      c[i * n + j] = sum;
    }
}
