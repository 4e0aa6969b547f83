// script: Loop.tile(4, [cFor("i")])
// script: Loop.tile(6, [cFor("j")])
// script: Loop.reorder([cFor("bi")], order=["bj", "bi", "j", "i"])
void kernel(int n, double *restrict a, const double *restrict x) {
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      a[i * n + j] = x[i] - x[j];
}
