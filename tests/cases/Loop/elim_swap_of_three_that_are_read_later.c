// script: Loop.elim_swap([cFor("t")])
// script: Loop.tile_trapezoids(1, 16, [cFor("t")])
// shows: prev\[i \* n \+ j\] =
float kernel(int steps, int n, float *a, float *b, float *c) {
  float *prev = a, *cur = b, *next = c, *tmp;
  int t, i, j;
  for (t = 0; t < steps; t++) {
    for (i = 1; i < n - 1; i++)
      for (j = 1; j < n - 1; j++)
        next[i * n + j] = cur[i*n+j] - prev[i*n+j] + 0.1f * (cur[(i - 1) * n + j] + cur[(i + 1) * n + j] + cur[i * n + j - 1] + cur[i * n + j + 1]);
    tmp = prev; prev = cur; cur = next; next = tmp;
  }
  return n > 2 ? cur[n + 1] : 0;
}
