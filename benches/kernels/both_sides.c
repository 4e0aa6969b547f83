// sizes: m=1100 n=1000 s=m q=n a=n*m p=m r=n
/* The two products of the biconjugate gradient method. */
void kernel(int m, int n, double s[m], double q[n], double a[n][m], double p[m], double r[n]) {
  for (int i = 0; i < m; i++) s[i] = 0;
  for (int i = 0; i < n; i++) {
    q[i] = 0;
    for (int j = 0; j < m; j++) {
      s[j] = s[j] + r[i] * a[i][j];
      q[i] = q[i] + a[i][j] * p[j];
    }
  }
}
