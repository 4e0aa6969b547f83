// script: Flow.decide([cFor("i")])
// lacks: i >= 0
void kernel(int n, const int *a, double *b) {
  for (int i = 0; i < n; i++) b[i] = (i >= 0 ? a[i] : 0.5) / 2 + (i >= 0 && a[i]);
}
