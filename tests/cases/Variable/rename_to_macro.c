// script: Variable.rename([cVarDef("t")], into="SCALE")
// expect: refuse
// says: the name `SCALE` is taken
#define SCALE 3
void kernel(double *a) {
  double t = a[0];
  a[0] = t * t;
}
