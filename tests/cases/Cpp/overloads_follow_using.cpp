// script: Function.inline([nbMulti, cFun("before")])
// script: Function.inline([nbMulti, cFun("after")])
// shows: sqrtf\(
// shows: sqrt\(\(double\)
#include <cmath>

static double before(float x) { return sqrt(x); }
using namespace std;
static double after(float x) { return sqrt(x); }

void kernel(int n, const float *in, double *out) {
  for (int i = 0; i < n; i++) {
    double wide = before(in[i] * in[i] + 1);
    double narrow = after(in[i] * in[i] + 2);
    out[i] = wide + narrow;
  }
}
