// script: Loop.fusion([cFor("i")], nest_of=2)
// lacks: if \(.*[ij] [<>]
void kernel(int n, double *restrict a, double *restrict b) {
  int i, j, y, x;
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) {
      double t = i + j;
      a[i * n + j] = t;
    }
  for (y = 0; y < n; y++)
    for (x = 0; x < n; x++) {
      double t = a[y * n + x];
      b[y * n + x] = t * t;
    }
}
