// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// shows: (?s)int i = 0; i < n; i\+\+\)\s+for \(int j
long kernel(int n, int m, const int *a, int *last) {
  int i, j, t = -1, best = 0; long total = 7;
  for (j = 0; j < m; j++)
    for (i = 0; i < n; i++) {
      t = a[i * m + j] % 1000 + i - j;
      total += t;
      if (t > best) best = t;
    }
  last[0] = j; last[1] = t; last[2] = best;
  return total;
}
