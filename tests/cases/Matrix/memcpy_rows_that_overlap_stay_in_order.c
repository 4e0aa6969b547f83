// script: Matrix.memcpy([cFor("j")])
// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: dependence through `to`
#include <string.h>
void kernel(int m, float *restrict to, const float *restrict from) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < 9; j++) to[i * 8 + j] = from[i * 9 + j];
}
