// sketch: function kernel
// sketch: for i by 4 { for i { y = _; } }
void kernel(int n, float *y) {
  int i;
  i = 0;
  while (i < n) {
    y[i] = y[i] * 2;
    i++;
  }
}
