// script: Function.inline([cCall("scale")])
// script: Omp.simd([cFunDef("kernel"), cFor("j")])
// shows: ot_unaligned_float4
// flags: --vector-bytes 16
#include <stdio.h>
typedef float real;
typedef real loose __attribute__((__aligned__(sizeof(char))));
static void scale(loose *a) {
  for (int j = 0; j < 8; j++) a[j] += 2;
}
void kernel(void *bytes) { scale((float *)bytes); }
int main(void) {
  static _Alignas(4) char bytes[40];
  kernel(bytes + 1);
  printf("%g\n", ((loose *)(bytes + 1))[7]);
}
