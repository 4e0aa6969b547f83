// sketch: for j by 4 { for i { for j { ... } } }
#define SWAP(a, b) do { double t = a; a = b; b = t; } while (0)
#define EACH(i, n) for (int i = 0; i < n; i++)
void kernel(int n, double a[n][n], double b[n][n]) {
  EACH(i, n) EACH(j, n) SWAP(a[i][j], b[j][i]);
}
