// script: Matrix.delocalize("total", [cFor("i")], dim=4)
// expect: refuse
// says: may leave
int total;
void kernel(int n, const int *restrict a) {
  for (int i = 0; i < n; i++) {
    if (a[i] < 0) return;
    total += a[i];
  }
}
