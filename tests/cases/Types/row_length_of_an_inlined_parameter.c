// script: Function.inline([cCall("corner")])
// shows: \(\*rows\)\[width\] = x
#include <stdio.h>
int width = 8;
static void narrow(void) { width = 2; }
static double corner(double rows[][width]) {
  narrow();
  return rows[1][0];
}
double kernel(void *x) {
  double found = corner(x);
  return found;
}
int main(void) {
  double x[16] = {[8] = 1};
  printf("%g\n", kernel(x));
}
