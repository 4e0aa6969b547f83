// sketch: when worthwhile
// sketch: parallel for i { ... }
// flags: --cores 2
// shows: if \(ot_pays\(.*\(double\)m \* n >= \d{5}
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] += 1;
}
