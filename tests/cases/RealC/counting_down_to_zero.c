// sketch: function kernel
// sketch: parallel for i { y = _; }
#include <stddef.h>
void kernel(size_t n, float *y) {
  for (size_t i = n; i-- > 0;) y[i] = y[i] * 2;
}
