// script: Loop.tile(4, [cFor("i")], index="bi")
// script: Loop.tile(4, [cFor("k")], index="bk")
// lacks: 1099511627776
#include <stdio.h>
unsigned long low, high = 13, sum;
void kernel(void) {
  for (unsigned long i = low; i < high; i++) sum += i % 7;
  low += 0x7ffffffffffffff8ul;
  high = low + 13;
  for (unsigned long k = low; k < high; k++) sum += k % 5;
}
int main(void) {
  kernel();
  printf("%lu\n", sum);
}
