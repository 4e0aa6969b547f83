// data: NEW(float, u, 65536, 0.5 + 0.1 * UNIT) NEW(float, v, 65536, 0.25 + 0.1 * UNIT) NEW(float, s, 65536, 0) NEW(float, t, 65536, 0)
// call: kernel((void *)u, (void *)v, (void *)s, (void *)t, 0.04f, 0.06f)
#define N 256
#define WRAP(i) (((i) + N) % N)
#define LAPLACE(f) (f[WRAP(i - 1)][j] + f[WRAP(i + 1)][j] + f[i][WRAP(j - 1)] + f[i][WRAP(j + 1)] - 4 * f[i][j])
void kernel(float u[N][N], float v[N][N], float u2[N][N], float v2[N][N], float feed, float kill) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      float meet = u[i][j] * v[i][j] * v[i][j];
      u2[i][j] = u[i][j] + 0.16f * LAPLACE(u) - meet + feed * (1 - u[i][j]);
      v2[i][j] = v[i][j] + 0.08f * LAPLACE(v) + meet - (feed + kill) * v[i][j];
    }
}
