// script: Loop.reverse([cFor("i")])
// flags: --cc 'gcc -fwrapv'
// cflags: -fwrapv
// shows: else
#include <stdio.h>
void kernel(int n, int start, int *a) {
  for (int i = 0; i < n; i++) a[i + start + start] = i;
}
int main(void) {
  int a[8] = {0};
  kernel(4, -2147483647, a);
  kernel(2, 0, a);
  printf("%d %d %d\n", a[1], a[3], a[5]);
}
