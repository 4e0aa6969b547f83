// script: Omp.parallel_for([nbMulti, cFor("i")])
// shows: if \(1 < n\) \{\s+#pragma omp parallel for
#include <limits.h>
#include <stdio.h>
int a[8];
void of_int(int n) { for (int i = 1; i < n; i++) a[i] += 1; }
void of_long(long n) { for (long i = 1; i < n; i++) a[i] += 2; }
void of_unsigned(unsigned n) { for (unsigned i = 2; i < n; i++) a[i] += 4; }
void downward(int top, int bottom) { for (int i = top; i >= bottom; i--) a[i] += 8; }
void wide_bound(long n) { for (int i = 0; i < n; i++) a[i] += 16; }
int main(void) {
  of_int(INT_MIN), of_long(LONG_MIN), of_unsigned(0), downward(INT_MIN, INT_MAX), wide_bound(-4294967291);
  of_int(3), of_long(4), of_unsigned(5), downward(6, 2), wide_bound(2);
  for (int k = 0; k < 8; k++) printf("%d ", a[k]);
}
