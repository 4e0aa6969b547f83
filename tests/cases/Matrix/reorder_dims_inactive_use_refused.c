// script: Matrix.reorder_dims([cVarDef("grid")])
// expect: refuse
// says: `grid` is used in an inactive branch
static int grid[2][3];
int kernel(int n) {
  grid[0][1] = n;
  return grid[0][1];
}
#ifdef DEBUG
int peek(void) { return grid[0][1]; }
#endif
