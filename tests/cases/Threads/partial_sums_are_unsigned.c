// script: Omp.parallel_for([cFor("i")])
// shows: reduction\(\+:total_part\)
#include <limits.h>
#include <stdio.h>
int main(void) {
  static const int a[6] = {-INT_MAX, 0, INT_MAX, INT_MAX, 0, -INT_MAX};
  int total = 0;
  short count = 30000;
  unsigned short product = 65535;
  long wide = 3;
  for (int i = 0; i < 6; i++) {
    total += a[i];
    count += 20000;
    product *= 65533u;
    wide = wide - a[i];
  }
  printf("%d %d %d %ld\n", total, count, product, wide);
}
