// script: Variable.bind("row", [sExpr("a + 1")])
// shows: const ot_unaligned_float \*const row
#include <stdio.h>
typedef const float loose __attribute__((aligned(1)));
float kernel(loose *a) { return (a + 1)[1]; }
int main(void) {
  static _Alignas(4) char bytes[40];
  printf("%g\n", kernel((loose *)(bytes + 1)));
}
