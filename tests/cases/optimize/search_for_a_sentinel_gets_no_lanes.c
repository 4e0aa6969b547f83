// command: optimize
// flags: --cflags '-O3 -march=native -ffp-contract=off'
// expect: unchanged
void kernel(int n, float *restrict a, int *restrict gap) {
  a[n] = 100;
  for (int i = 0; i < n; i++) {
    int t = i;
    while (!(a[t] >= 5)) t++;
    gap[i] = t - i;
  }
}
