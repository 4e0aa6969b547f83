// script: Matrix.stage([cFor("k")], var="c")
// expect: refuse
// says: cannot
void kernel(int n, int *c, const int *b) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++)
      if (b[k] < c[j]) {
#pragma omp atomic write
        c[j] = b[k];
      }
}
