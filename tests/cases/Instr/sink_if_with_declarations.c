// script: Instr.sink_if([cIf()])
// shows: (?s)for \(int j.*if \(i != 2\)
void kernel(int n, int m, const double *a, double *b) {
  for (int i = 0; i < n; i++)
    if (i != 2) {
      const int row = i * m;
      const double first = b[i];
      double sum = 0;
      for (int j = 0; j < m - 1; j++) sum += a[row + j] * first;
      b[i] = sum;
    }
}
