// script: Loop.fission([tBefore, cArrayWrite("y")])
// shows: x\[i\] = 0; /\* inactive \*/
// shows: #error
#define SCALE 1
void kernel(int n, float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) {
#if SCALE
    x[i] *= 2;
    y[i] += x[i];
#else
    x[i] = 0; /* inactive */
#endif
  }
}
