// script: Loop.hoist_expr("h", [cCall("malloc")], indep=["i"])
// expect: refuse
// says: allocates anew
#include <stdlib.h>
void kernel(int **p) {
  for (int i = 0; i < 3; i++) p[i] = malloc(4);
}
