// script: Arith.simpl([cFunDef("kernel")])
// shows: / 256
#include <stdio.h>
#pragma GCC optimize("O2", "wrapv")
int kernel(int x) { return x * 256 / 256 + 0; }
int main(void) { printf("%d\n", kernel(0xffffff)); }
