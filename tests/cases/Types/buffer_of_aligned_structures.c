// script: Matrix.local_name([cFor("i")], var="a")
// script: Matrix.local_name([cFor("j")], var="b")
// shows: a_copy
// shows: b_copy
#include <stdio.h>
typedef struct { float x, y, z, w; } quad __attribute__((aligned(16)));
typedef struct { float x; } __attribute__((aligned(64))) line;
void kernel(int n, quad *a, line *b) {
  for (int i = 0; i < n; i++) a[i].x += 1;
  for (int j = 0; j < n; j++) b[j].x += 1;
}
int main(void) {
  static quad a[5];
  static line b[5];
  kernel(5, a, b);
  printf("%g %g\n", a[4].x, b[4].x);
}
