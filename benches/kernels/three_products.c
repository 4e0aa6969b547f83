// sizes: g=400*400 a=400*400 b=400*400 c=400*400 d=400*400
#define N 400
static double e[N][N], f[N][N];

/* g = (a b) (c d), through two global matrices. */
void kernel(double g[N][N], double a[N][N], double b[N][N], double c[N][N], double d[N][N]) {
  int i, j, k;
  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++) {
      e[i][j] = 0.0;
      for (k = 0; k < N; ++k) e[i][j] += a[i][k] * b[k][j];
    }
  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++) {
      f[i][j] = 0.0;
      for (k = 0; k < N; ++k) f[i][j] += c[i][k] * d[k][j];
    }
  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++) {
      g[i][j] = 0.0;
      for (k = 0; k < N; ++k) g[i][j] += e[i][k] * f[k][j];
    }
}
