// command: verify
// expect: refuse
// says: ranges that overlap
void kernel(int n, int *a) {
  for (int i = 0; i + 1 < n; i++) a[i] = a[i + 1];
}
// file: b.c
#include <string.h>

void kernel(int n, int *a) {
  if (n > 1) memcpy(a, a + 1, (n - 1) * sizeof *a);
}
