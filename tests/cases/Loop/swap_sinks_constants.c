// script: Loop.swap([cFor("i")])
void kernel(int n, int m, float *a, const float *scale) {
  for (int i = 0; i < n; i++) {
    float *row = a + i * m;
    const float factor = scale[i];
    const int end = m - 1;
    for (int j = 0; j < end; j++)
      row[j] *= factor;
  }
}
