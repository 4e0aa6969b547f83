// command: check
// expect: refuse
// says: `w` out of bounds
#include <optitrust.h>

struct sample { float w[3], x; };

void kernel(struct sample *s) {
  __modifies("s ~> Cell");
  float *w = s->w;
  w[3] = 0;
}
