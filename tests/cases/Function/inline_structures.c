// script: Function.inline([nbMulti, cFunDef("kernel"), cCall()])
typedef struct { double x, y; } vect;
static vect plus(vect a, vect b) { return (vect){a.x + b.x, a.y + b.y}; }
static vect times(double s, vect v) { return (vect){s * v.x, s * v.y}; }
static vect flipped(vect v) { double t = v.x; v.x = v.y; v.y = t; return v; }
static void store(vect *to, vect v) { to->x = v.y; to->y = v.x; }
void kernel(int n, double dt, vect *p) {
  vect total = {0, 1};
  for (int i = 0; i < n; i++) {
    total = plus(total, times(dt / 3, flipped(p[i])));
    store(&p[i], p[i]);
    p[i] = plus(p[i], total);
  }
}
