// script: Matrix.stage([cFunBody("mark"), cFor("k")], var="counts")
// shows: counts_copy_written
#include <stdio.h>
#include <stdlib.h>
static void mark(int n, const int *wanted, unsigned char *counts) {
  for (int k = 0; k < 3; k++)
    for (int j = 0; j < n; j++)
      if (wanted[j] > k) counts[j]++;
}
int main(void) {
  /* Only the cells that are wanted exist. */
  int wanted[40] = {3, 0, 1, 2};
  unsigned char *counts = calloc(4, 1);
  mark(40, wanted, counts);
  printf("%d %d %d %d\n", counts[0], counts[1], counts[2], counts[3]);
  free(counts);
  return 0;
}
