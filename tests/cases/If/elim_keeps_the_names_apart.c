// script: If.elim_true([cIf()])
// lacks: if \(
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) {
    float t = a[i];
    if (i < n) {
      float t = 2;
      a[i] *= t;
    }
    a[i] += t;
  }
}
