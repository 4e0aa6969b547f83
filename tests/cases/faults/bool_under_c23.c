// script: Omp.parallel_for([cFunDef("f"), cFor("i")])
// flags: --cc 'clang-19 -std=gnu23'
// cc: clang-19
// cflags: -std=gnu23
// C23, the default of new compilers, makes `bool` a keyword.
#include <stdbool.h>
typedef struct { float x; bool alive; } P;
void f(int n, P *p) { for (int i = 0; i < n; i++) p[i].x *= 2; }
// file: main.c
#include <stdio.h>
typedef struct { float x; bool alive; } P;
void f(int, P *);
P p[99];
int main(void) {
  p[98].x = 3;
  f(99, p);
  printf("%g\n", p[98].x);
}
