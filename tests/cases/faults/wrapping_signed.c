// script: Arith.simpl([cFunDef("f")])
// flags: --compile-commands compile_commands.json
// cflags: -fwrapv
// expect: unchanged
// Signed overflow is defined in this build.
int f(int x) {
  return x * 256 / 256;   /* sign-extends 24 bits under -fwrapv */
}
// file: compile_commands.json
[{"directory":".","file":"input.c","command":"cc -O2 -fwrapv -c input.c"}]
// file: main.c
#include <stdio.h>
int f(int);
int main(void){ printf("%d", f(0xffffff)); }
