// sketch: for i by 2 { for i { d = fabs(_); p.x += d * _; p.n += 1; q = SQUARE(p.x); } }
#include <math.h>
#define SQUARE(v) ((v) * (v))
struct point { double x, n; };
void kernel(int n, struct point *p, double *q) {
  for (int i = 0; i < n; i++) {
    double d = fabs(q[i]);
    p[i].x = p[i].x + d * 0.5;
    p[i].n++;
    q[i] = SQUARE(p[i].x);
  }
}
