// command: verify
// expect: refuse
// says: `b\[\d+\]\[0\]`
void kernel(int m, int n, double a[m][n], double b[n][m]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) b[j][i] = a[i][j];
}
// file: b.c
static void part(int m, int n, double a[m][n], double b[n][m], int top, int bottom, int left, int right) {
  if (bottom - top > 16) {
    part(m, n, a, b, top, (top + bottom) / 2, left, right);
    part(m, n, a, b, (top + bottom) / 2, bottom, left, right);
  } else if (right - left > 16) {
    part(m, n, a, b, top, bottom, left, (left + right) / 2);
    part(m, n, a, b, top, bottom, (left + right + 1) / 2, right);
  } else {
    for (int j = left; j < right; j++)
      for (int i = top; i < bottom; i++) b[j][i] = a[i][j];
  }
}

void kernel(int m, int n, double a[m][n], double b[n][m]) {
  part(m, n, a, b, 0, m, 0, n);
}
