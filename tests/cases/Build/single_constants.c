// script: Variable.bind("t", [sExpr("x * 0.1")])
// flags: --cc 'gcc -fsingle-precision-constant'
// cflags: -fsingle-precision-constant
// shows: float t = x \* 0\.1;
#include <stdio.h>
float kernel(float x) { return x * 0.1 + x; }
int main(void) { printf("%a\n", kernel(1.7f)); }
