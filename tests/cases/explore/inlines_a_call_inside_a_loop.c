// sketch: function kernel
// sketch: for j { for i { row += _; } }
static void add(int m, float *row, float v) {
  for (int j = 0; j < m; j++) row[j] += v;
}
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++) add(m, a + i * m, i);
}
