// script: Loop.reverse([nbMulti, cFor()])
// lacks: \[\(int\)
void kernel(int n, unsigned m, unsigned *a) {
  for (int i = 2; i <= n; i += 3) a[i] += i;
  for (int i = n; i > 0; i -= 2) a[i] ^= 5;
  for (unsigned u = 0; u != m; u++) a[u] += u - 1;
  for (unsigned char c = 3; c < 9; c++) a[0] += c;
}
