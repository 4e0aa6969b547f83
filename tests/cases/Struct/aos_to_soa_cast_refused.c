// script: Struct.aos_to_soa([cVarDef("a")])
// expect: refuse
// says: goes through a cast
typedef struct { double x, y; } vect;
double kernel(void) {
  vect a[2] = {{1, 2}, {3, 4}};
  return ((double *)a)[2];
}
