// script: Struct.to_variables([cVarDef("g")])
// shows: double gY = 1.5;
typedef struct { int x; double y; } entry;
double kernel(void) {
  double r = 0;
  for (entry g = {0, 1.5}; g.x < 9; g.x++) r += g.y;
  return r;
}
