// script: Omp.parallel_for([cFor("i")])
// shows: omp parallel
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[3 * i + 2] = a[6 * (n - i) + 1];
}
