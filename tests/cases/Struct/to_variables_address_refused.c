// script: Struct.to_variables([cVarDef("v")])
// expect: refuse
// says: `v` escapes: its address is taken
typedef struct { double x, y; } vect;
void fill(vect *v);
double kernel(void) {
  vect v;
  fill(&v);
  return v.x;
}
