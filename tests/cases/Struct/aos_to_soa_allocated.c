// script: Struct.aos_to_soa([cVarDef("a")])
// shows: free\(aY\);
// shows: !aX \|\| !aY
// args: n=10
#include <stdlib.h>
typedef struct { double x; int y; } pair;
double kernel(int n) {
  pair *a = malloc(n * sizeof *a);
  if (!a) return 0;
  for (int i = 0; i < n; i++) a[i] = (pair){i / 2.0, i};
  double sum = a->x;
  for (int i = 0; i < n; i++) sum += a[i].x * (a + i)->y;
  free(a);
  return sum;
}
