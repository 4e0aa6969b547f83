// script: Loop.tile(4, [cFor("i")], index="bi")
// script: Loop.swap([cFor("i")])
// shows: high <= 1099511627776
#include <stdio.h>
unsigned long low, high, sums[3];
void kernel(void) {
  for (unsigned long i = low; i < high; i++)
    for (int j = 0; j < 3; j++) sums[j] += i % 7 + j;
}
int main(void) {
  for (int round = 0; round < 3; round++) {
    low = round * 0x7ffffffffffffff8ul;
    high = low + 13;
    kernel();
  }
  printf("%lu %lu %lu\n", sums[0], sums[1], sums[2]);
}
