// script: Loop.tile(4, [cFor("i")]); Loop.reverse([cFor("i")])
// shows: ot_apart\(
#include <stdio.h>
inline void kernel(int n, int *a, const int *b) {
  for (int i = 0; i < n; i++) a[i] += b[i];
}
int main(void) {
  int a[9] = {1}, b[9] = {[8] = 2};
  kernel(9, a, b);
  printf("%d %d\n", a[0], a[8]);
}
// file: external.c
void kernel(int n, int *a, const int *b) {
  for (int i = 0; i < n; i++) a[i] += b[i];
}
