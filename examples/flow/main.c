/* flow [STEPS]: prints the mean kinetic energy as the wake forms. */
#include "flow.h"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int steps = argc > 1 ? atoi(argv[1]) : 200;
  struct grid g;
  if (!make_grid(&g, 384, 160)) {
    perror("flow");
    return 1;
  }
  for (int step = 1; step <= steps; step++) {
    advance_momentum(&g, 0.4f, 0.05f, 1e-4f);
    project(&g, 20);
    if (step % 20 == 0) printf("step %d: energy %.8f\n", step, kinetic_energy(&g));
  }
  free_grid(&g);
  return 0;
}
