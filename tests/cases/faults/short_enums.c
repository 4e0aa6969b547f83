// script: Omp.simd([cFor("i")])
// flags: --cc 'gcc -fshort-enums'
// cflags: -fshort-enums
// An enumeration has one byte in this build.
enum state { DEAD, ALIVE };
void f(enum state *restrict to, const enum state *restrict from) {
  for (int i = 0; i < 16; i++)
    to[i] = from[i];
}
// file: main.c
#include <stdio.h>
#include <string.h>
enum state { DEAD, ALIVE }; void f(enum state*,const enum state*);
enum state a[128], b[128];
int main(void){ for(int i=0;i<128;i++)b[i]=ALIVE; f(a,b); int n=0; for(int i=0;i<128;i++)n+=a[i]; printf("%d cells written", n); }
