// script: Loop.fusion([cFor("i")])
// lacks: int k
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i++) {
    typedef float cell;
    a[i] = (cell)a[i] / 3;
  }
  for (int k = 0; k < n; k++) {
    typedef double cell;
    b[k] = (cell)b[k] / 3;
  }
}
