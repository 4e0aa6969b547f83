// script: Struct.set_explicit([cVarDef("v")])
// shows: v\.y = 0;
typedef struct { double x, y; } vect;
double kernel(double s) {
  const vect v = {s};
  return v.x + v.y;
}
