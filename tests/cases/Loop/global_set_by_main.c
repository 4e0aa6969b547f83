// script: Loop.grid_enumerate([cFor("cell")], indices=["x", "y", "z"])
// shows: z < n
// lacks: else
#include <stdio.h>
#include <stdlib.h>
static int n;
static void set(int to) { n = to; }

static void kernel(void) {
  for (int cell = 0; cell < n * n * n; cell++) {
    if (cell > 1000) exit(1);
    printf("%d\n", cell);
  }
}

int main(void) {
  set(3);
  kernel();
  n = -2;
  kernel();
}
