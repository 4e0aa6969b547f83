// script: Matrix.reorder_dims([cVarDef("cells")], order=[1, 0])
// expect: refuse
// says: would change a size or a type
static int cells[2][8];
static char raw[sizeof cells[0]];
int kernel(int n) { return (cells[1][2] = n) + sizeof raw; }
