// script: Matrix.memcpy([cFor("i")])
// expect: refuse
// says: not known to follow each other
void kernel(int m, int n, float **a, const float *b) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i][j] = b[i * n + j];
}
