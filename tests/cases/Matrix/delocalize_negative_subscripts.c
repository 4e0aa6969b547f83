// script: Matrix.delocalize("middle", [cFor("i")], dim="parts")
// script: Specialize.any("i % parts", [cAny])
#include <stdio.h>
static void count(int parts, int *middle) {
  for (int i = 0; i < 50; i++) middle[(i - 20) % 3] ^= i;
}
int main(void) {
  int bins[5] = {0};
  for (int parts = 0; parts < 4; parts++) count(parts, bins + 2);
  count(2, bins + 2);
  for (int b = 0; b < 5; b++) printf("%d\n", bins[b]);
}
