// script: options(fp="relaxed")
// script: Accesses.scale([cVarDef("v")], factor="h", field="speed")
// script: Arith.simpl([cFor("i")])
// shows: isfinite
// shows: v\.pos \+= v\.speed;
#include <math.h>
#include <stdio.h>
typedef struct { double pos, speed; } state;
state kernel(state start, double dt) {
  const double h = dt / 2;
  state v = start;
  for (int i = 0; i < 4; i++) {
    v.speed *= 0.5;
    v.speed++;
    v.pos += h * v.speed;
  }
  return v;
}
int main(void) {
  const double steps[] = {0.25, 0, -0.0, 1e-310, INFINITY};
  for (int k = 0; k < 5; k++) {
    state end = kernel((state){1, 2}, steps[k]);
    printf("%g %g\n", end.pos, end.speed);
  }
}
