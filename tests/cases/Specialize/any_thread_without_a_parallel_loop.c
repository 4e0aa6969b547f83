// script: Matrix.delocalize("s", [cFor("i")], dim=2)
// script: Specialize.any("omp_get_thread_num()", [cAny])
// shows: s_copies\[0\] \+=
unsigned kernel(int n, const unsigned *a) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
