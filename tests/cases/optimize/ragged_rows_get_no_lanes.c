// command: optimize
// flags: --cflags '-O3 -march=native -ffp-contract=off'
// expect: unchanged
void kernel(int n, const float *restrict x, float *restrict least) {
  for (int i = 0; i < n; i++) {
    float own = 0;
    for (int k = i / 2; k < i; k += 3)
      if (x[k] < own) own = x[k] + 1;
    least[i] = own;
  }
}
