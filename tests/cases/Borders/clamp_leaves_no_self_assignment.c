// script: Flow.decide([cFor("i")])
// lacks: at = at;
// lacks: at < 0
void kernel(int n, const float *a, float *b) {
  for (int i = 1; i < n; i++) {
    int at = i - 1;
    at = at < 0 ? 0 : at;
    b[i] = a[at];
  }
}
