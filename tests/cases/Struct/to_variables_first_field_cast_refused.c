// script: Struct.to_variables([cVarDef("g")])
// expect: refuse
// says: it goes through a cast
typedef struct { int x, y; } point;
int kernel(int n) {
  point g = {0, n};
  point *p = (point *)&g.x;
  return p->y;
}
