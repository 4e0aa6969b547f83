// script: Loop.reverse([cFor("i")])
// flags: --compile-commands compile_commands.json
// cflags: -isystem vendor
// expect: refuse
// says: `Loop\.reverse`: the order of the effects of `expect` matters, and the step would reverse it
// A function of an -isystem header is not the C library.
#include <lexer.h>
void f(int n, int *a) {
  for (int i = 0; i < n; i++)
    a[i] = expect(1);
}
// file: compile_commands.json
[{"directory":".","file":"input.c","command":"cc -isystem vendor -c input.c"}]
// file: main.c
#include <stdio.h>
static int at; int expect(int t){ return at += t; }
void f(int,int *); int t[4];
int main(void){ f(4,t); printf("%d %d %d %d", t[0],t[1],t[2],t[3]); }
// file: vendor/lexer.h
int expect(int token);   /* consumes one token of the input */
