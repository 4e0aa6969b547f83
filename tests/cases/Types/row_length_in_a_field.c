// script: Variable.inline([cVarDef("rows")])
// expect: refuse
// says: `shape->width` is the length of some rows
struct shape { int width; };
double kernel(struct shape *shape, void *x) {
  double (*rows)[shape->width] = x;
  shape->width = 2;
  return rows[1][0];
}
