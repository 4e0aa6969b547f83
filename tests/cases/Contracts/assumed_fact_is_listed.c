// command: check
// shows: its contract holds, given the facts that it assumes
// says: input.c:10:27: the fact `0 <= at\[i\] && at\[i\] < m` is trusted
// says: input.c:11:5: this `assume` is ignored
#include <optitrust.h>
void kernel(int m, int n, const int *at, float *a) {
  __reads("at ~> Matrix1(n)");
  __modifies("a ~> Matrix1(m)");
  for (int i = 0; i < n; i++) {
    __ghost(assume, "P := 0 <= at[i] && at[i] < m");
    __ghost(assume, "F := is_subrange(0..i, 0..n)");
    a[at[i]] += 1;
  }
}
