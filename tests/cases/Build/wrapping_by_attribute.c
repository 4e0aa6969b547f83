// script: Arith.simpl([cFunDef("kernel")])
// shows: / 256
#include <stdio.h>
__attribute__((optimize("-fwrapv")))
int kernel(int x) { return x * 256 / 256 + 0; }
int main(void) { printf("%d\n", kernel(0xffffff)); }
