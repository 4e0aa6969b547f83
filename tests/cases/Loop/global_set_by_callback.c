// script: Loop.grid_enumerate([cFor("cell")], indices=["x", "y", "z"])
// expect: refuse
// says: `n`, which may change
#include <stdio.h>
#include <stdlib.h>
static int n;
static void reset(void) { n = 0; }

static void kernel(void) {
  for (int cell = 0; cell < n * n * n; cell++) {
    if (cell > 1000) exit(1);
    printf("%d\n", cell);
  }
}

int main(void) {
  atexit(reset);
  kernel();
  n = -2;
  kernel();
}
