// script: Omp.parallel_for([cFor("i")], collapse=2, schedule="dynamic, 3", reduction="+:total")
// shows: reduction\(max ?: ?most\)
long kernel(int n, int m, const int *a) {
  long total = 0;
  int most = 0, count = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      total = total - a[i * m + j];
      most = a[i * m + j] > most ? a[i * m + j] : most;
      if (a[i * m + j] & 1) count++;
    }
  return total + most + count;
}
