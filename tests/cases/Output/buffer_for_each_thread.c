// script: Omp.parallel_for([cFor("i")])
// script: Matrix.stage([cFor("t")], var="a", into="row")
// shows: ot_thread_number\(\)
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++)
    for (int t = 0; t < 3; t++)
      for (int j = 0; j <= i; j++) a[i * n + j] += t;
}
