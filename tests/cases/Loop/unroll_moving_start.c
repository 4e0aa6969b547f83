// script: Loop.unroll([cFor("k")])
// lacks: for \(int k
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++)
    for (int k = i; k < i + 3; k++) a[k] += k;
}
