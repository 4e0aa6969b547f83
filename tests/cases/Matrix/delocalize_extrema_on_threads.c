// script: Matrix.delocalize("most", [cFor("i")], into="highs")
// script: Matrix.delocalize("least", [cFor("i")], into="lows")
// script: Specialize.any("omp_get_thread_num()", [nbMulti, cAny])
// script: Omp.parallel_for([cFor("i")])
// shows: (?s)omp parallel for.*&highs\[.*&lows\[
void kernel(int n, const long *restrict wide, const unsigned char *restrict narrow, long *restrict most, unsigned char *restrict least) {
  for (int i = 0; i < n; i++) {
    if (wide[i] > most[narrow[i] % 4]) most[narrow[i] % 4] = wide[i];
    least[i % 3] = least[i % 3] < narrow[i] ? least[i % 3] : narrow[i];
  }
}
