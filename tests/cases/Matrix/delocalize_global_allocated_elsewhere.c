// script: Matrix.delocalize("bins", [cFor("i")], dim=2, alloc_instr=[cWriteVar("bins")])
#include <stdio.h>
#include <stdlib.h>
static long *bins;
static int size;
static void count(void) {
  int keys[4] = {2, 0, 2, 1};
  for (int i = 0; i < 4; i++) bins[keys[i]]++;
}
int main(void) {
  size = 3;
  bins = calloc(3, sizeof(long));
  count();
  printf("%ld %ld %ld %d\n", bins[0], bins[1], bins[2], size);
  free(bins);
}
