// script: Instr.move([sInstr("*seen")], dest=[tBefore, sInstr("out[0]")])
// flags: --compile-commands compile_commands.json
// cflags: -fno-strict-aliasing
// Types do not tell pointers apart in this build.
struct header { int count; };
/* Legal with -fno-strict-aliasing: out may cover the header. */
void f(struct header *h, float *out, int *seen) {
  out[0] = 1.0f;
  *seen = h->count;
}
// file: compile_commands.json
[{"directory":".","file":"input.c","command":"cc -O2 -fno-strict-aliasing -c input.c"}]
// file: main.c
#include <stdio.h>
struct header { int count; }; void f(struct header*,float*,int*);
int main(void){ struct header h={0}; int seen; f(&h,(float*)&h,&seen); printf("%#x", seen); }
