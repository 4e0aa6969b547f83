// script: Variable.rename([cVarDef("t")], into="u")
// shows: float u\[3\] __attribute__\(\(aligned\(256\)\)\)
#include <stdint.h>
typedef float triple[3] __attribute__((aligned(256)));
static int offset(const float *cells) { return (uintptr_t)cells % 256; }
int kernel(void) {
  triple t = {0};
  return offset(t);
}
