// script: Loop.shift(-1, [cFor("i")])
// script: Loop.swap([cFor("r")])
// overlap: no
// says: ^$
// shows: __smodifies\("&total ~> Cell"\);
// shows: __smodifies\("a ~> Matrix2\(3, 16\)"\);
// shows: __xmodifies\("for j in i..i \+ 2 -> &a\[r \* 16 \+ j\] ~> Cell"\);
#include <optitrust.h>
unsigned kernel(unsigned *a) {
  __modifies("a ~> Matrix2(3, 16)");
  unsigned total = 0;
  for (int r = 0; r < 3; r++) {
    __xmodifies("for i in 0..16 -> &a[r][i] ~> Cell");
    for (int i = 1; i < 16; i++) {
      __smodifies("&total ~> Cell");
      a[r * 16 + i] += a[r * 16 + i - 1];
      total += a[r * 16 + i];
    }
  }
  return total;
}
