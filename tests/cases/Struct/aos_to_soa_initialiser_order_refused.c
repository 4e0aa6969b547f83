// script: Struct.aos_to_soa([cVarDef("a")])
// expect: refuse
// says: would run in another order
typedef struct { int x, y; } point;
int next(void);
int kernel(void) {
  point a[2] = {{next(), next()}, {next(), next()}};
  return a[0].y;
}
