// script: Function.inline([cCall("add")])
// script: Omp.simd([cFunDef("kernel"), cFor("j")])
// flags: --vector-bytes 16
#include <stdio.h>
struct inner { float v[8]; };
struct row { char tag; struct inner in __attribute__((packed)); };
static float add(struct inner from) {
  float t[8];
  for (int j = 0; j < 8; j++) t[j] = from.v[j] + 1;
  return t[3];
}
float kernel(const struct row *p) {
  float x = add(p->in);
  return x;
}
int main(void) {
  static _Alignas(4) struct row p;
  printf("%g\n", kernel(&p));
}
