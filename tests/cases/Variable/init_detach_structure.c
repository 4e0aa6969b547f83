// script: Variable.init_detach([nbMulti, cVarDefs(["v", "p"])])
// shows: v = \(vect\)\{
typedef struct { float x, y; } vect;
void kernel(float *a) {
  const vect v = {a[0]}; // the rest is zero
  float *const p = a + 1, w = 2;
  *p = v.x + v.y + w;
}
