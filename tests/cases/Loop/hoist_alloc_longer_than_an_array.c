// script: Loop.hoist_alloc([cVarDef("t")])
// lacks: t\[16\]
// args: n=40
typedef struct { double v[16]; int size; } block;
double kernel(int n, double x) {
  block b = {0};
  const int count = n > 0 ? n : 0;
  double sum = 0;
  for (int i = 0; i < count; i++) {
    const double t = x / (i + 1);
    sum += i < 16 ? b.v[i] : 1;
    sum += t;
  }
  return sum + b.v[1];
}
