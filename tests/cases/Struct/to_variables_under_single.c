// script: Struct.to_variables([cVarDef("g")])
// shows: omp single\s*\{
typedef struct { int x, y; } point;
int kernel(void) {
  point g = {0, 0};
#pragma omp parallel
  {
#pragma omp single
    g = (point){g.x + 1, 2};
  }
  return g.x + g.y;
}
