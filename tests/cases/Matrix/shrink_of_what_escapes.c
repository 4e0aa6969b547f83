// script: Matrix.shrink([cVarDef("t")])
// expect: refuse
// says: only subscripted
void show(float *cells);
void kernel(int n) {
  float t[100];
  t[n] = 1;
  show(t);
}
