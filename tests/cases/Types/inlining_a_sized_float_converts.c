// script: Variable.inline([cVarDef("t")])
// shows: \(_Float32\)\(a\[0\] \* b\[0\]\)
#include <stdio.h>
double kernel(const _Float32 *a, const _Float64 *b) {
  _Float32 t = a[0] * b[0];
  return t;
}
int main(void) { printf("%.17g\n", kernel((_Float32[]){3}, (_Float64[]){0.1})); }
