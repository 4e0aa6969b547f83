// sketch: for j by 8 { stage a as top  stage b as bottom  stage y as result
// sketch:   simd for j { y = _; } }
// shows: bj \+= 8
#include <fenv.h>
#include <stdio.h>
void kernel(int n, const float *restrict a, const float *restrict b, float *restrict y) {
  for (int j = 0; j < n; j++) y[j] = a[j] / b[j];
}
int main(void) {
  float a[3] = {2, 4, 6}, b[3] = {1, 2, 2}, y[3];
  feclearexcept(FE_ALL_EXCEPT);
  kernel(3, a, b, y);
  printf("%d\n", fetestexcept(FE_ALL_EXCEPT));
}
