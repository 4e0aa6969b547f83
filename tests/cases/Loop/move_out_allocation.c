// script: Loop.move_out([cVarDef("t")])
// expect: refuse
// says: allocates anew
#include <stdlib.h>
void kernel(int n, int *a) { for (int i = 0; i < n; i++) { int *t = calloc(1, 4); a[i] = t[0]++; free(t); } }
