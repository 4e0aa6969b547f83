// script: Loop.hoist_alloc([cVarDef("t")])
// shows: t\[16\]
// lacks: else
// args: n=16
// args: n=3
typedef struct { double v[16]; int size; } block;
double kernel(int n, double x) {
  block b = {0};
  const int count = n > 0 ? n : 0;
  double sum = 0;
  for (int i = 0; i < count; i++) {
    const double t = x / (i + 1);
    b.v[i] = t;
    sum += t;
  }
  return sum + b.v[1];
}
