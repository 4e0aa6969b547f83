// script: Loop.elim_counters([cFor("i")])
// script: Omp.simd([cFor("j")])
// shows: omp simd
void kernel(int n, int m, float *to, const float *from) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) to[j] += from[j];
    to += 2;
  }
}
