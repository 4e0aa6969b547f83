// script: Matrix.delocalize("peak", [cFor("i")], dim=4)
// expect: refuse
// says: --fp relaxed
float kernel(int n, const float *a) {
  float peak = -1;
  for (int i = 0; i < n; i++) peak = a[i] > peak ? a[i] : peak;
  return peak;
}
