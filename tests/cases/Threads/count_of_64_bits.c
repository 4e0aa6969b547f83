// script: Omp.parallel_for([nbMulti, cFor("i")])
// shows: unsigned long i_number = 0
#include <limits.h>
#include <stdio.h>
unsigned long rising(long lo, long hi) {
  unsigned long sum = 0;
  for (long i = lo; i < hi; i += 1000) sum += i / 7;
  return sum;
}
unsigned long falling(long hi, long lo) {
  unsigned long sum = 0;
  for (long i = hi; i >= lo; i -= 1000) sum += i / 7;
  return sum;
}
int main(void) {
  printf("%lu %lu %lu\n", rising(LONG_MAX - 5000, LONG_MAX - 1), rising(LONG_MAX, LONG_MIN), rising(-3000, 1));
  printf("%lu %lu %lu\n", falling(LONG_MIN + 5000, LONG_MIN + 1), falling(LONG_MIN, LONG_MAX), falling(3000, 0));
}
