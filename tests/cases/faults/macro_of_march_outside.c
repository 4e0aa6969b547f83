// script: Loop.reverse([cFor("i")])
// expect: refuse
// says: `Loop\.reverse`: there is a dependence through `a`, and the step would reverse it
// The proof is made without the macros that -march defines.
#ifdef __AVX2__
static int lag(void) { return 8; }
#else
static int lag(void) { return 0; }
#endif
void f(int n, int *a) {
  for (int i = 0; i < n; i++)
    a[i + lag()] = a[i] + 1;
}
// file: main.c
#include <stdio.h>
void f(int,int *); int t[100008];
int main(void){ f(100000,t); printf("%d", t[100007]); }
