// command: optimize
// expect: unchanged
void kernel(int n, float *a) {
  while (n-- > 0) { a[1] += a[0]; a++; }
}
