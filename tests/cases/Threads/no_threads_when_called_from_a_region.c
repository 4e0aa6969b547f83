// script: Omp.parallel_for([cFor("i")], trust="each iteration has its own cell")
// shows: if\(!omp_in_parallel\(\)\)
#include <omp.h>
#include <stdio.h>
void kernel(int *teams) {
  for (int i = 0; i < 4; i++) teams[i] = omp_get_active_level();
}
int main(void) {
  int teams[2][4];
  omp_set_max_active_levels(2);
#pragma omp parallel for num_threads(2)
  for (int k = 0; k < 2; k++) kernel(teams[k]);
  printf("%d %d\n", teams[0][0], teams[1][3]);
}
