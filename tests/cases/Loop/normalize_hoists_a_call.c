// script: Loop.normalize([cFor("i")])
// shows: const float invariant = 2 - powf
#include <math.h>
void kernel(int n, float decay, float *a) {
  for (int i = 0; i < n; i++) a[i] /= 2 - powf(decay, 3);
}
