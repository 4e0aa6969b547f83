// script: Matrix.tile(4, [cVarDef("t")])
// shows: [mn] >= 0
#include <stdio.h>
#include <stdlib.h>
static int kernel(int m, int n) {
  int *t = malloc(m * n * sizeof(int));
  for (int i = 0; i < 30; i++) t[i] = i;
  int found = t[7] + t[29];
  free(t);
  return found;
}
int main(void) { printf("%d %d\n", kernel(5, 6), kernel(-5, -6)); }
