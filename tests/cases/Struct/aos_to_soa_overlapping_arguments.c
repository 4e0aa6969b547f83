// script: Struct.aos_to_soa([cFor("t")], var="a")
// shows: aY
#include <stdio.h>
typedef struct { double x, y; } vect;
void kernel(vect *a, int n, const double *push) {
  for (int t = 0; t < 3; t++)
    for (int i = 0; i < n; i++) a[i].y += a[i].x + *push;
}
int main(void) {
  vect a[3] = {{1, 2}, {3, 4}, {5, 6}};
  double apart = 1;
  kernel(a, 3, &apart);
  kernel(a, 3, &a[1].y);
  printf("%g %g %g\n", a[0].y, a[1].y, a[2].y);
}
