// data: NEW(u8, a, 400, BELOW(4)) NEW(u8, b, 400, BELOW(4)) NEW(int, h, 401 * 401, 0) NEW(int, e, 401 * 401, 0) NEW(int, f, 401 * 401, 0)
// call: kernel(400, 400, a, b, (void *)h, (void *)e, (void *)f)
static inline int larger(int a, int b) { return a > b ? a : b; }
void kernel(int n, int m, const unsigned char *a, const unsigned char *b, int H[][m + 1], int E[][m + 1], int F[][m + 1]) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      E[i][j] = larger(E[i][j - 1] - 1, H[i][j - 1] - 4);
      F[i][j] = larger(F[i - 1][j] - 1, H[i - 1][j] - 4);
      H[i][j] = larger(H[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 2 : -3), larger(E[i][j], F[i][j]));
    }
}
