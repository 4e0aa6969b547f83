// script: Matrix.biject("swizzle", [cVarDef("a")])
// shows: \^
int swizzle(int i, int j) { return i * 8 + (j ^ i); }
void kernel(float *out) {
  float a[8][8];
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) a[i][j] = i * 100 + j;
  for (int i = 0; i < 8; i++) out[i] = a[7 - i][i];
}
