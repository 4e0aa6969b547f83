// script: Instr.set_atomic([cArrayWrite("counts")])
// script: Omp.parallel_for([cFor("i")], schedule="dynamic, 4")
// cc: clang-19
#define atomic 1
#define dynamic 2
#define schedule(x) 3
#define reduction 4
#include <stdio.h>
int main(void) {
  unsigned counts[4] = {0}, total = 0;
  for (int i = 0; i < 100; i++) {
    counts[i % 4]++;
    total += dynamic;
  }
  printf("%u %u %d\n", counts[1], total, atomic + reduction + schedule(0));
}
