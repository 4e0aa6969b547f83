// script: Omp.simd([cFor("i")])
// shows: if \(1 < n\) \{\s+#pragma omp simd
#include <limits.h>
#include <stdio.h>
int a[8];
void lanes(int n) { for (int i = 1; i < n; i++) a[i] += 1; }
int main(void) {
  lanes(INT_MIN), lanes(7);
  for (int k = 0; k < 8; k++) printf("%d ", a[k]);
}
