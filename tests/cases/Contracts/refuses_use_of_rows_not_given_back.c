// command: check
// expect: refuse
// says: after it is freed
#include <optitrust.h>
void keep_first(float **rows) __contract(__reads("rows ~> Matrix1(2)"),
                                         __consumes("for i in 0..2 -> rows[i] ~> Cell"), __produces("rows[0] ~> Cell"));
void kernel(float **rows) {
  __reads("rows ~> Matrix1(2)");
  __consumes("for i in 0..2 -> rows[i] ~> Cell");
  __produces("for i in 0..2 -> rows[i] ~> Cell");
  keep_first(rows);
  *rows[1] = 0;
}
