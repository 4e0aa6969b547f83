// script: Loop.swap([cFor("i")])
void kernel(int n, double *restrict y, const double *restrict x) {
  for (int i = n; i >= 0; i -= 3)
    for (int j = i; j < i + 5; j++)
      y[i] += x[j];
}
