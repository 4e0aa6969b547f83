// script: Struct.to_variables([cVarDef("v")])
// expect: refuse
// says: `v` escapes
typedef struct { double x, y; } vect;
double kernel(int n) {
  vect v = {1, 2};
  switch (n) { case 1: v.x = 3; /* falls through */ case 2: v.y = v.x; }
  return v.x;
}
