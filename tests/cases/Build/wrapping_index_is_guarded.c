// script: Loop.reverse([cFor("i")])
// flags: --cc 'gcc -fwrapv'
// cflags: -fwrapv
// shows: else
#include <stdio.h>
void kernel(int from, int to, unsigned *sum) {
  for (int i = from; i < to; i += 1000000000) *sum += 1;
}
int main(void) {
  unsigned sum = 0;
  kernel(1500000000, 2000000000, &sum);
  kernel(0, 5, &sum);
  printf("%u\n", sum);
}
