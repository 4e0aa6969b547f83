// script: Loop.tile(4, [cFor("i")], index="bi")
// script: Loop.swap([cFor("i")])
// shows: high >= 0
#include <stdio.h>
static long sums[3];
void kernel(int low, int high) {
  for (unsigned i = low; i < (unsigned)high; i++)
    for (int j = 0; j < 3; j++) sums[j] += i % 7 + j;
}
int main(void) {
  kernel(2, 13);
  kernel(-19, -2);
  kernel(-3, 9);
  printf("%ld %ld %ld\n", sums[0], sums[1], sums[2]);
}
