// script: Loop.swap([cFor("i")])
// shows: 16
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * 16 + j] = a[i * 16 + j] * 0.5f + i;
}
