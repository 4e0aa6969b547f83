// script: Omp.simd([cFor("i")])
// shows: if \(low < high\) \{\s+#pragma omp simd
#include <limits.h>
#include <stdio.h>
int a[8];
void lanes(int low, int high) { for (int i = low; i < high; i++) a[i] += 1; }
int main(void) {
  lanes(INT_MAX, INT_MIN), lanes(2, 7);
  for (int k = 0; k < 8; k++) printf("%d ", a[k]);
}
