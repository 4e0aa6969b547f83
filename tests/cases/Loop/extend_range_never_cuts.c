// script: Loop.extend_range([cFor("i")], start="k", stop=6)
// script: Loop.extend_range([cFor("j")], start="n + 2", stop=-3)
void kernel(int n, int k, unsigned m, double *a) {
  for (unsigned i = 1; i < m; i++) a[i] += a[i - 1] + k;
  for (int j = n; j >= 1; j--) a[j - 1] -= a[j];
}
