// script: Omp.parallel_for([nbMulti, cFor("i")])
// shows: num_threads\(team\)
#include <omp.h>
#include <stdio.h>
int y[16];
void kernel(int m) {
  for (int round = 1; round <= 2; round++) {
    for (int i = 0; i < 16; i++) {
      int t[m];
      for (int j = 0; j < m; j++) t[j] = i + j;
      y[i] += t[m - 1];
    }
    omp_set_num_threads(8);
    for (int i = 0; i < 16; i++) y[i] *= 3;
  }
}
int main(void) { kernel(5000), printf("%d %d\n", y[0], y[15]); }
