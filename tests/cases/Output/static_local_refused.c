// script: Loop.swap([cFor("i")])
// expect: refuse
// says: `scale`
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      static double scale = 2;
      a[i * n + j] = scale * b[j];
    }
}
