// script: Function.inline([nbMulti, cFun("mixed")])
// shows: sqrtf\(
// shows: sqrt\(\(double\)
// shows: fabs\(
// shows: [^f]abs\(\(int\)
// shows: labs\(
// shows: pow\(\(double\)\w+, \(double\)2\)
#include <cmath>
#include <cstdio>
#include <cstdlib>

// With no `using`, the bare names are C's alone: `sqrt` takes a double, and `abs` an int.
static double mixed(float x, double y, long z) {
  return std::sqrt(x) + sqrt(x) + std::abs(y) + abs(y) + std::abs(z) + std::pow(x, 2) + std::isnan(x) + std::signbit(y);
}

int main() {
  for (int i = 1; i < 9; i++) {
    double sum = mixed(i * 0.7f, -1.3 * i, -5000000000L * i);
    std::printf("%a\n", sum);
  }
}
