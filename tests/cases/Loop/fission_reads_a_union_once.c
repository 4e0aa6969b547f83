// script: Loop.fission([tBefore, cArrayWrite("b")])
typedef union { struct { float x, y; } p; struct { float r, g; } c; } V;
void kernel(int n, V *restrict a, float *restrict b) {
  for (int i = 0; i < n; i++) { float t = a[i].p.x; a[i].c.r = 0; b[i] = t; }
}
