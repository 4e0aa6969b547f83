// script: Matrix.delocalize("total", [cFor("i")], into="totals", dim=4)
// script: Specialize.any("omp_get_thread_num()", [cAny])
// script: Omp.parallel_for([cFor("i")])
// cflags: -fno-openmp -Wall -Wextra -Werror
#include <stdio.h>
int main(void) {
  unsigned total = 0;
  for (int i = 0; i < 100; i++) total += i;
  printf("%u\n", total);
}
