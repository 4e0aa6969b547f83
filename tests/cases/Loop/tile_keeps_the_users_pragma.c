// script: Loop.tile(4, [cFor("i")])
// shows: omp parallel for schedule\(dynamic, 2\)\s+for \(long bi
void kernel(int n, double *a) {
  int i;
#pragma omp parallel for schedule(dynamic, 2)
  for (i = 0; i < n; i++)
    a[i] += i;
}
