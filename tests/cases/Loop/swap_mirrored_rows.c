// script: Loop.swap([cFor("i")])
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m / 2; j++) {
      float t = a[i * m + j];
      a[i * m + j] = a[i * m + m - 1 - j];
      a[i * m + m - 1 - j] = t;
    }
}
