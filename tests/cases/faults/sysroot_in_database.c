// script: Omp.simd([cFor("i")])
// flags: --compile-commands compile_commands.json
// cflags: -isystem root/usr/include
// The database names a root for system headers.
#include <board.h>
void f(float *y) { for (int i = 0; i < N; i++) y[i] *= 2; }
// file: compile_commands.json
[{"directory":".","file":"input.c","command":"cc --sysroot=root -c input.c"}]
// file: main.c
#include <stdio.h>
void f(float *);
float y[8];
int main(void) {
  y[7] = 3;
  f(y);
  printf("%g\n", y[7]);
}
// file: root/usr/include/board.h
#define N 8
