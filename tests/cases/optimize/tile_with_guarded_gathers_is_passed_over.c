// command: optimize
// lacks: \[lane\] \?
void kernel(unsigned n, unsigned m, const float *a, float *b) {
  for (unsigned i = 0; i < (n + 1) / 2; i++)
    for (unsigned j = 0; j < (m + 1) / 2; j++) {
      float top = -1e30f;
      for (unsigned p = 0; p < 2; p++)
        for (unsigned q = 0; q < 2; q++)
          if (2 * i + p < n && 2 * j + q < m && a[(2 * i + p) * m + 2 * j + q] > top) top = a[(2 * i + p) * m + 2 * j + q];
      b[i * ((m + 1) / 2) + j] = top;
    }
}
