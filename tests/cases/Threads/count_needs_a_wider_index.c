// script: Omp.parallel_for([nbMulti, cFor("i")])
// shows: for \(long i = lo; i < hi; i \+= 1000000\)
#include <limits.h>
#include <stdio.h>
unsigned long of_int(int lo, int hi) {
  unsigned long sum = 0;
  for (int i = lo; i < hi; i += 1000000) sum += i / 3 + 1;
  return sum;
}
unsigned long of_unsigned(void) {
  unsigned long sum = 0;
  for (unsigned i = 0; i < 4199999999u; i += 700000000) sum += i * 3;
  return sum;
}
unsigned long of_char(void) {
  unsigned long sum = 0;
  for (signed char i = 120; i > -120; i -= 3) sum += i + 200;
  return sum;
}
int main(void) {
  printf("%lu %lu %lu %lu\n", of_int(-2000000000, 2000000000), of_int(INT_MAX - 2000000, INT_MAX - 1), of_unsigned(), of_char());
}
