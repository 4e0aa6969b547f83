// script: Accesses.precision("double", [cTypDef("item")], field="weights")
// expect: refuse
// says: `v.lanes` could lose its alignment
#include <stdint.h>
typedef struct { _Alignas(16) char tag[12]; float weights[1], lanes[4]; } item;
int main(void) {
  item v = {0};
  v.weights[0] = 1;
  return (uintptr_t)v.lanes % 16;
}
