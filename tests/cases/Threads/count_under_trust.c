// script: Omp.parallel_for([cFor("i")], trust="the cells differ")
// shows: long i_wide
#include <stdio.h>
int cells[4];
void kernel(int lo, int hi, int step) {
  for (int i = lo; i < hi; i += step) {
    __asm__ volatile("" : : "r"(i));
    cells[i / step + 2] = i;
  }
}
int main(void) { kernel(-2000000000, 2000000000, 1000000000), printf("%d %d\n", cells[0], cells[3]); }
