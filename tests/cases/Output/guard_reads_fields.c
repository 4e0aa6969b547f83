// script: Loop.swap([cFor("i")])
// shows: ot_apart\(s->
#include <stdio.h>
#include <stddef.h>

struct grid { int columns; double *from, *to; };

void kernel(int rows, const struct grid *s) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < s->columns; j++) s->to[i * s->columns + j] = s->from[i * s->columns + j] + i;
}

int main(void) {
  double cells[40] = {1, 2, 3, 4, 5, 6, 7};
  kernel(0, NULL);
  kernel(3, &(struct grid){4, cells, cells + 20});
  kernel(3, &(struct grid){4, cells, cells + 3});
  for (int at = 0; at < 40; at++) printf("%g\n", cells[at]);
}
