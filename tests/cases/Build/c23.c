// script: Loop.unroll([cFor("i")])
// flags: --cc 'clang-19 -std=c23'
// cc: clang-19
// cflags: -std=c23
// shows: a\[3\]
#include <stdio.h>
enum colour : unsigned char { RED, GREEN };
constexpr int SCALE = 1'000;
static_assert(SCALE > 0);
thread_local int calls;
[[nodiscard]] bool kernel(float *a, const float *b, enum colour *c) {
  bool any = false;
  alignas(16) float t[4] = {};
  static_assert(alignof(float) == 4);
  for (int i = 0; i < 4; i++) {
    auto half = b[i] / 2;
    typeof_unqual(b[i]) sum = half;
    sum += t[i];
#if true
    if (a != nullptr && c[i] == GREEN) any = true;
#endif
    a[i] = sum * SCALE + 0b1'0;
  }
  calls++;
  return any;
}
int main() {
  float a[4], b[4] = {1, 3, 5, 7};
  enum colour c[4] = {RED, GREEN};
  bool any = kernel(a, b, c);
  printf("%d %g\n", any, a[3]);
}
