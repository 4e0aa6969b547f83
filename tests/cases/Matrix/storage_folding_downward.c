// script: Matrix.storage_folding([cVarDef("t")])
// shows: & 1
void kernel(int n, float *a) {
  float t[n + 1];
  t[n] = 1;
  for (int i = n - 1; i >= 0; i--) {
    t[i] = a[i];
    a[i] = t[i + 1] * t[i];
  }
}
