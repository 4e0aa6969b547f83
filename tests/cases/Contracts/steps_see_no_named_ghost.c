// script: Loop.swap([cFor("i")])
// lacks: #error|__admitted\(\);\s*for|__ghost_begin
// shows: (?s)for \(int j.*for \(int i
// says: ^$
#include <optitrust.h>
__GHOST(open_row) {
  __requires("M: ptr");
  __admitted();
}
void kernel(int m, int n, uint8_t *a, bool on) {
  __modifies("a ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++) {
    const __ghost_fn row = __ghost_begin(open_row, "a, i");
    __GHOST(open_row);
    for (int j = 0; j < n; j++) a[MINDEX2(m, n, i, j)] = on == true;
    __ghost_end(row);
  }
}
