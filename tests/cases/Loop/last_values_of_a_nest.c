// sketch: normalize
// sketch: then
// sketch: for i { for j { ... } }
// shows: (?s)for \(int i = 0; i < n; i\+\+\)\s+for \(int j
long kernel(int n, int m, const int *a, int *last) {
  int i = -2, j, t = -1, best = 0;
  long total = 7;
  for (j = 0; j < m; j++)
    for (i = 0; i < n; i++) {
      t = a[i * m + j] % 1000 + i - j;
      total += t;
      if (t > best) best = t;
    }
  last[0] = j; last[1] = t; last[2] = best; last[3] = i;
  return total;
}
