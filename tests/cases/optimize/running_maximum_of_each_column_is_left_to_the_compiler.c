// command: optimize
// expect: unchanged
void kernel(int n, float *peak, const float *x) {
  for (int j = 0; j < n; j++)
    if (x[j] > peak[j]) peak[j] = x[j];
}
