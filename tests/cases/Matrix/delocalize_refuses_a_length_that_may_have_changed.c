// script: Matrix.delocalize("bins", [cFor("i")], dim=2, alloc_instr=[cWriteVar("bins")])
// expect: refuse
// says: `bins` is not proved to have `size` cells
#include <stdlib.h>
static int *bins, size;
static void count(const int *keys) {
  for (int i = 0; i < 2; i++) bins[keys[i]]++;
}
int main(void) {
  size = 3;
  bins = calloc(size, sizeof(int));
  size = 1;
  count((int[]){2, 0});
  return bins[2] - 1;
}
