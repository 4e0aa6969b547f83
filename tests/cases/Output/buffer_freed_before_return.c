// script: Matrix.stage([cFor("t")], var="x", into="xs")
// script: Variable.rename([cVarDef("sum")], into="total")
// shows: (?s)free\(xs_memory\);\s*return
#include <stdio.h>

int kernel(int n, const int *x) {
  int sum = 0;
  for (int t = 0; t < 4; t++)
    for (int i = 0; i < n; i++) sum += x[i] * t;
  if (sum > 10) return sum + 1;
  return -sum;
}

int main(void) {
  int x[] = {1, 2, 3, 4};
  for (int n = 0; n <= 4; n++) printf("%d\n", kernel(n, x));
}
