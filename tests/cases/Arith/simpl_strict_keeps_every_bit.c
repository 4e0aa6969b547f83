// script: Arith.simpl([cFunDef("kernel")])
// shows: out\[0\] = x \+ 0\.0;
// shows: out\[1\] = x \* 0\.0;
// shows: out\[2\] = x - x;
// shows: out\[3\] = x \* 0\.25;
// shows: out\[4\] = x;
// shows: out\[5\] = x / 3\.0 \+ y - y;
#include <math.h>
#include <stdio.h>
void kernel(double *out, double x, double y) {
  out[0] = x + 0.0;
  out[1] = x * 0.0;
  out[2] = x - x;
  out[3] = x / 4;
  out[4] = -(-x) * 1.0 - 0.0;
  out[5] = x / 3.0 + y - y;
}
int main(void) {
  const double edges[] = {0.0, -0.0, INFINITY, -INFINITY, 5e-324, 1.7e308, 0.1};
  for (int a = 0; a < 7; a++)
    for (int b = 0; b < 7; b++) {
      double out[6];
      kernel(out, edges[a], edges[b]);
      for (int k = 0; k < 6; k++) printf("%a\n", isnan(out[k]) ? 42 : out[k]);
    }
}
