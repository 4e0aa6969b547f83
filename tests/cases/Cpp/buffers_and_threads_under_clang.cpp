// sketch: stage b as packed
// cc: clang++-19
// sketch: parallel for i by 32 { for j by 16 { ... } }
// shows: #include <omp.h>
// shows: = \(decltype\(packed\)\)ot_buffer_in
// args: m=40 n=37 p=9
extern "C" void kernel(int m, int n, int p, const float *a, const float *b, float *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      c[i * n + j] = 0;
      for (int k = 0; k < p; k++) c[i * n + j] += a[i * p + k] * b[k * n + j];
    }
}
