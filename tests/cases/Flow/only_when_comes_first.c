// script: Omp.parallel_for([cFor("i")])
// script: Flow.only_when("n >= 64", [cFunDef("kernel")])
// shows: if \(ot_pays\(n >= 64\) &&\s+ot_apart
void kernel(int n, int m, float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] += b[j];
}
