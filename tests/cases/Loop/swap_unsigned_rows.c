// script: Loop.swap([cFor("i")])
void kernel(unsigned n, unsigned m, float *a) {
  for (unsigned i = 1; i < n; i++)
    for (unsigned j = 0; j < m; j++)
      a[i * m + j] += a[(i - 1) * m + j];
}
