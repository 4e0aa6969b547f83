// script: Omp.parallel_for([cFor("i")], collapse=2)
// shows: collapse\(2\)
#include <limits.h>
#include <stdio.h>
unsigned kernel(int m, int n, int d) {
  unsigned sum = 0;
  for (short i = -20000; i < m; i += 5000)
    for (int j = 1; j < n / d; j++) sum += (unsigned)i * j + 1;
  return sum;
}
int main(void) { printf("%u %u %u\n", kernel(20000, 9, 2), kernel(-20000, 9, 0), kernel(5, INT_MIN, 1)); }
