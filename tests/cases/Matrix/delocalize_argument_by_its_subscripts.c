// script: Matrix.delocalize("a", [cFor("t")], dim=2)
// script: Specialize.any("t % 2", [cAny])
// flags: --fp relaxed
// shows: if \(sum != 0\)
void kernel(int n, double *a, const double *x) {
  for (int t = 0; t < 4; t++)
    for (int i = 1; i < n; i++) a[i] += t * x[i];
}
