// sketch: function kernel
// sketch: for i by 4 { for i { add(_, _, _); } }
// shows: add\(m, a
static void add(int m, float *row, float v) {
  for (int i = 0; i < m; i++) row[i] += v;
}
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++) add(m, a + i * m, i);
}
