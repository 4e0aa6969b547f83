// script: Matrix.reorder_dims([cVarDef("grid")])
// shows: #error
#include <stdio.h>
static int grid[2][3];
int kernel(int n) {
  grid[0][1] = n;
#ifdef DEBUG
  grid[0][2] = n;
#endif
  return grid[0][1];
}
int main(void) { printf("%d\n", kernel(3)); }
