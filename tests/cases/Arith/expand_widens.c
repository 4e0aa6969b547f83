// script: Arith.expand([cArrayWrite("out")])
// shows: \(long\)
#include <limits.h>
#include <stdio.h>
void kernel(int *out, int a, int b, int c) { out[0] = a * (b - c); }
int main(void) {
  int out;
  kernel(&out, INT_MAX, INT_MAX, INT_MAX - 1);
  printf("%d\n", out);
}
