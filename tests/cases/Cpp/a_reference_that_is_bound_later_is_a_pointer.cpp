// script: Loop.hoist_alloc([cVarDef("first")])
// script: Variable.init_detach([cVarDef("second")])
// shows: \*first\[i\] \+=
// shows: float \*second;
void kernel(float *a, float *b) {
  for (int i = 0; i < 64; i++) {
    float &first = a[i], &second = b[i];
    first += second;
    second = 1;
  }
}
