// command: verify
// shows: is proved equal
void kernel(int n, int *a) {
  for (int i = 8; i < n; i++) a[i] += a[i - 8];
}
// file: b.c
void kernel(int n, int *a) {
#pragma omp simd safelen(8)
  for (int i = 8; i < n; i++) a[i] += a[i - 8];
}
