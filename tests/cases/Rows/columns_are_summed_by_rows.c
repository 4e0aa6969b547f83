// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// shows: ot_rows_apart\(mean, 0, 1,
// shows: ot_double4 \*\)&t\[r\]
void kernel(int n, double **t, double *mean) {
  for (int c = 0; c < n; c++) {
    double s = 0;
    for (int r = 0; r < n; r++) s += t[r][c];
    mean[c] = s / n;
  }
}
