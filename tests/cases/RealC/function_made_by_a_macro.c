// sketch: function kernel
// sketch: parallel for i { y += _; }
#define DEFINE_AXPY(name, T)                                  \
  void name(int n, T a, const T *restrict x, T *restrict y) { \
    for (int i = 0; i < n; i++) y[i] += a * x[i];             \
  }

DEFINE_AXPY(kernel, float)
DEFINE_AXPY(other, double)
