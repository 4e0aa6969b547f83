// script: Matrix.delocalize("bins", [cFunDef("count")], dim=2)
// shows: ANY\(2\)
#include <optitrust.h>
#include <stdio.h>
static void count(int size, int *bins, const int *keys) {
  __modifies("bins ~> Matrix1(size)");
  __reads("keys ~> Matrix1(4)");
  __admitted();
  for (int i = 0; i < 4; i++) bins[keys[i]]++;
}
int main(void) {
  int bins[3] = {0}, keys[4] = {2, 0, 2, 1};
  count(3, bins, keys);
  printf("%d %d %d\n", bins[0], bins[1], bins[2]);
}
