// script: Accesses.precision("double", [cVarDef("cells")])
#include <stdio.h>
#define COUNT (sizeof cells / sizeof(float))
static float cells[4];
static const int bytes = sizeof cells;
static int count(void) { return COUNT; }
static double tenth(void) {
  __typeof__(cells[0]) x = 0.1;
  return x;
}
int main(void) {
  cells[1] = 2;
  printf("%f %d %d %.12f\n", cells[1], bytes, count(), tenth());
}
