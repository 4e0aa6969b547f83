// script: Struct.to_variables([cVarDef("v")])
// script: Cleanup.std()
// shows: vX
// lacks: vY
typedef struct { double x, y; } vect;
double kernel(const vect *a) {
  const vect v = a[0];
  return v.x;
}
