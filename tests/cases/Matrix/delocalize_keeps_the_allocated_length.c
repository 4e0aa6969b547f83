// script: Matrix.delocalize("bins", [cFor("i")], dim=2)
// script: Specialize.any("i % 2", [cAny])
// shows: const int bins_length = size;
#include <stdlib.h>
int kernel(int n) {
  int size = 5;
  int *bins = calloc(size, sizeof(int));
  if (!bins) return 0;
  size = 1;
  for (int i = 0; i < n; i++) bins[i % 5] += size;
  const int last = bins[4];
  free(bins);
  return last;
}
