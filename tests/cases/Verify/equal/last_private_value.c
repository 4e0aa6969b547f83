// command: verify
// shows: is proved equal
float kernel(int n, float *a) {
  float last = 0;
  for (int i = 0; i < n; i++) a[i] = last = 2 * a[i];
  return last;
}
// file: b.c
float kernel(int n, float *a) {
  float last = 0;
#pragma omp parallel for firstprivate(last) lastprivate(last)
  for (int i = 0; i < n; i++) a[i] = last = 2 * a[i];
  return last;
}
