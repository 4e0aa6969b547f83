// command: check
// shows: its contract holds
#include <optitrust.h>

void walk(int n, float *to, const float *from) {
  __writes("to ~> Matrix1(n)");
  __reads("from ~> Matrix1(2 * n)");
  int k = 0;
  for (int i = 0; i < n; i++) {
    *to++ = from[k] + from[k + 1];
    k += 2;
  }
}

int find(int n, const int *a, int key) {
  __reads("a ~> Matrix1(n)");
  int i = 0;
  while (i < n && a[i] != key) i++;
  return i;
}

void strided(int n, int step, float *a) {
  __requires("step > 0");
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i += step) a[i] = 0;
}
