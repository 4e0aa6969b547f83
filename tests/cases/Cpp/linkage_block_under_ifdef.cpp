// script: Loop.tile(4, [cFor("i")], index="bi")
// shows: __is_same\(real, float\)
// shows: __is_same\(decltype\(\+SCALE\), int\)
#ifndef SCALE
#define SCALE 3
#endif
#ifdef __cplusplus
extern "C" {
#endif
typedef float real;
void kernel(int n, real *a) {
  for (int i = 0; i < n; i++) a[i] *= SCALE;
}
#ifdef __cplusplus
}
#endif
