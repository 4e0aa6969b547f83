// script: Matrix.stage([cFunBody("lower"), cFor("k")], var="c")
// shows: c_copy
#include <math.h>
#include <stdio.h>
static void lower(int n, float *c, const float *b) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++)
      if (b[k] < c[j]) c[j] = b[k];
}
/* No test holds, so the table may lie in memory that cannot be written. */
static const float table[4] = {0.0f, -0.0f, NAN, -2};
int main(void) {
  const float b[4] = {0.0f, -0.0f, 5, NAN};
  const float *volatile cells = table;
  lower(4, (float *)cells, b);
  printf("%g %g %g\n", cells[0], cells[1], cells[3]);
  return 0;
}
