// Nothing reads the array that the scalar becomes, and gcc would say that it is set but not used.
// script: Loop.hoist_alloc([cVarDef("spare")])
// shows: \(void\)spare;
void kernel(float *a) {
  for (int i = 0; i < 8; i++) {
    float spare = a[i];
    a[i] += 1;
  }
}
