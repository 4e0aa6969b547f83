// command: check
// shows: scatter: trusted
#include <optitrust.h>

void scatter(int n, float *a, const int *at) {
  __modifies("a ~> Matrix1(n)");
  __reads("at ~> Matrix1(n)");
  __admitted();
  for (int i = 0; i < n; i++) a[at[i]] = 0;
}
