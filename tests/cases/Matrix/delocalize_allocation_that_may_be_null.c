// script: Matrix.delocalize("bins", [cFor("i")], dim=2)
// shows: if \(sum != 0\)
// lacks: bins == NULL \|\|
#include <stdlib.h>
int kernel(int n) {
  int *bins = calloc(5, sizeof(int));
  if (bins == NULL) n = 0;
  for (int i = 0; i < n; i++) bins[i % 5]++;
  const int first = n > 0 ? bins[0] : 0;
  free(bins);
  return first;
}
