// script: Loop.reverse([cFor("i")])
// flags: --cflags '-O3 -funsigned-char'
// cflags: -funsigned-char
// expect: refuse
// says: `Loop\.reverse`: there is a dependence through `a`, and the step would reverse it
// --cflags changes the value of a literal.
void f(int n, int *a) {
  for (int i = 0; i < n; i++)
    a[i + ('\xff' + 1) / 256] = a[i] + 1;
}
// file: main.c
#include <stdio.h>
void f(int,int *); int t[100008];
int main(void){ f(100000,t); printf("%d", t[99999]); }
