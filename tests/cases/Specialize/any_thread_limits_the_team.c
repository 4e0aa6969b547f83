// script: Matrix.delocalize("bins", [cFor("i")], dim=2)
// script: Specialize.any("omp_get_thread_num()", [cAny])
// script: Omp.parallel_for([cFor("i")], collapse=2)
// shows: team = 2 < ot_thread_count
// shows: num_threads\(team\)
int kernel(int n, const unsigned *a) {
  int bins[8] = {0};
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++) bins[(a[i] + j) % 8]++;
  return bins[1] - bins[5];
}
