// script: Align.def(64, [cVarDef("weights")])
// script: Align.def(128, [cVarDef("second")])
// shows: weights\[4\] __attribute__\(\(aligned\(64\)\)\) = 
// shows: second\[4\] __attribute__\(\(aligned\(128\)\)\)
// lacks: first\[4\] __attribute__
static const float weights[4] = {1, 2, 3, 4};
void kernel(float *a) {
  float first[4], second[4];
  for (int i = 0; i < 4; i++) first[i] = second[3 - i] = a[i] * weights[i];
  for (int i = 0; i < 4; i++) a[i] = first[i] - second[i];
}
