// script: Matrix.delocalize("bins", [cFor("i")], into="lanes", dim="LANES", index="k", last=True)
// script: Specialize.any("k", [cFor("i"), cAny])
// script: Matrix.delocalize("lanes", [cFor("i")], into="own")
// script: Specialize.any("omp_get_thread_num()", [cFor("i")])
// script: Omp.parallel_for([cFor("i")])
// script: Omp.parallel_for([cMark("lanes_combine")])
// shows: own_memory = ot_allocate\(1, .* \* threads|own_memory = ot_allocate\(1, .*ot_max\(threads
// shows: num_threads\(threads\)
// shows: \* LANES \+ k
// lacks: lanes == NULL
#include <stdio.h>
#include <stdlib.h>
#define LANES 4
static int size;
static void show(const int *bins) {
  for (int b = 0; b < size; b++) printf("%d\n", bins[b]);
}
static void count(const int *keys, int n) {
  int *bins = calloc(size, sizeof(int));
  if (bins == NULL) exit(1);
  for (int i = 0; i < n; i++)
    for (int k = 0; k < LANES; k++) bins[(keys[i] + k) % size] += keys[i] - 50;
  show(bins);
  free(bins);
}
int main(void) {
  int keys[1000];
  size = 7;
  for (int j = 0; j < 1000; j++) keys[j] = j * j % 101;
  count(keys, 1000);
}
