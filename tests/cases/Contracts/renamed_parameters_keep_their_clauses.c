// script: Variable.rename([occFirst, cVar("n")], into="j")
// shows: "for j2 in 0..j -> &a\[j2\].n ~> Cell"
// lacks: __admitted
#include <optitrust.h>
struct item { int n; };
void kernel(int n, struct item *a) {
  __modifies("for j in 0..n -> &a[j].n ~> Cell");
  for (int i = 0; i < n; i++) a[i].n += 1;
}
