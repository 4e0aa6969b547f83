// script: Loop.split_range("n - k", [cFor("i")])
// script: Loop.split_range([cFor("j")], nb=2)
// script: Loop.split_range([cFor("u")], cut="k - 5")
void kernel(int n, int k, unsigned long m, double *a) {
  for (int i = 1; i <= n; i += 3) a[i] += a[i - 1];
  for (int j = n; j > 0; j -= 2) a[j - 1] -= a[j];
  for (unsigned long u = 0; u < m; u++) a[u + 1] += a[u];
}
