// script: Matrix.elim_mops([])
// lacks: MINDEX|MALLOC|MFREE
#include <optitrust.h>
void kernel(float *a) {
  float *t = MALLOC3(float, 2, 2, 2);
  for (int i = 0; i < 2; i++) t[MINDEX3(2, 2, 2, i, 1, i)] = a[MINDEX1(2, i)];
  a[0] = 2 * t[MINDEX3(2, 2, 2, 1, 1, 1)] + 3 * MINDEX2(2, 2, 1, 1);
  MFREE(t);
}
