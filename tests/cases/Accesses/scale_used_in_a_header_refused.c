// script: Accesses.scale("2.0", [cTypDef("point")], field="x")
// flags: --fp relaxed
// expect: refuse
// says: `x` is used in a header
typedef struct { double x; } point;
static point origin;
#include "origin_x.h"
double kernel(double d) {
  origin.x = d;
  return origin_x();
}
