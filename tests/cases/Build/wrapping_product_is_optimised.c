// command: optimize
// flags: --cc 'gcc -fwrapv'
// cflags: -fwrapv
// shows: vector_size
// lacks: \(unsigned\)
// args: n=70
void kernel(int n, float *restrict c, const float *restrict a, const float *restrict b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
