// script: Loop.tile(4, [cFor("i")], index="bi")
// script: Loop.unroll([cFor("j")])
// flags: --cc 'gcc -fwrapv'
// cflags: -fwrapv
// shows: a\[k\+\+\] = -a\[i\] \* 3 \+ \(a\[i\] << 20\);
// shows: s \+= a\[i\] - n;
// shows: --n;
// shows: count\+\+;
// lacks: unsigned
#include <stdio.h>
long kernel(int m, int n, int *a) {
  int k = 0, s = 0;
  long count = 0;
  for (int i = 0; i <= m; i += 2) {
    a[k++] = -a[i] * 3 + (a[i] << 20);
    for (int j = 0; j < 2; j++) s += a[i] - n;
    --n;
    count++;
  }
  return s + count;
}
int main(void) {
  int a[20] = {2147483647, 5, -2147483647, 7, 123456789};
  long result = kernel(18, -2147483647, a);
  printf("%ld %d %d\n", result, a[0], a[2]);
}
