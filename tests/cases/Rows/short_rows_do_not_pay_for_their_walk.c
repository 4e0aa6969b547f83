// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// shows: ot_pays\([^;]*\bm >= \d{3}
void kernel(int n, int m, float **a, float **b, float **c) {
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) c[i][j] = a[i][j] + b[i][j];
}
