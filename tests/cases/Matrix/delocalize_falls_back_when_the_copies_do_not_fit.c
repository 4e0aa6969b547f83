// script: Matrix.delocalize("bins", [cFor("i")], dim=65536)
// script: Specialize.any("i", [cAny])
// shows: bins_copies_memory = ot_allocate
// megabytes: 100
#include <stdio.h>
#include <stdlib.h>
long size = 200000000;
static void count(void) {
  long *bins = calloc(size, sizeof(long));
  if (bins == NULL) exit(1);
  for (int i = 0; i < 100; i++) bins[i % 7] += i;
  printf("%ld\n", bins[3]);
  free(bins);
}
int main(void) { count(); }
