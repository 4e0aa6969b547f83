// script: Struct.reveal_field("items", [cTypDef("chunk")])
// expect: refuse
// says: escapes through a call of `fwrite`
#include <stdio.h>
typedef struct { double x, y; } vect;
typedef struct { vect items[2]; } chunk;
void kernel(void) {
  chunk c = {{{1, 2}, {3, 4}}};
  fwrite(&c, 1, 32, stdout);
}
