// script: Omp.parallel_for([cFor("i")])
// script: Flow.only_when("n >= 8 && 100 / m > 1", [cFunDef("kernel")])
// shows: ot_pays\(n >= 8
// args: n=9 m=0
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] += 1;
}
