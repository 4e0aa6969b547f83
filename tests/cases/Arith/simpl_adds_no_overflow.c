// script: Arith.simpl([cFunDef("kernel")])
// shows: a \* b \+ a \* c;
#include <limits.h>
#include <stdio.h>
int kernel(int a, int b, int c) { return a * b + a * c + 0; }
int main(void) { printf("%d\n", kernel(0, INT_MAX, INT_MAX)); }
