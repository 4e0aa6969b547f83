// sketch: function kernel
// sketch: for i by 4 { for i { y = _; } }
void kernel(int rows, int columns, float *y) {
  for (int i = 0, n = rows * columns; i < n; i++) y[i] = y[i] * 2;
}
