// command: optimize
// flags: --arg steps=40 --arg n=128
// shows: gHz\[i\]\[j\] -=
typedef struct { float ex, ey, hz, eps, mu; } cell;
void kernel(int steps, int n, cell *g) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n; i++)
      for (int j = 1; j < n; j++) {
        g[i * n + j].ex -= g[i * n + j].eps * (g[i * n + j].hz - g[i * n + j - 1].hz);
        g[i * n + j].ey -= g[i * n + j].eps * (g[i * n + j].hz - g[(i - 1) * n + j].hz);
      }
    for (int i = 0; i < n - 1; i++)
      for (int j = 0; j < n - 1; j++)
        g[i * n + j].hz -= g[i * n + j].mu * (g[i * n + j + 1].ex + g[(i + 1) * n + j].ey);
  }
}
