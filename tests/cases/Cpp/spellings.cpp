// script: Loop.unroll([cFor("k")])
// script: Loop.tile(4, [cFor("i")], index="bi")
// shows: static_cast<float>\(i \+ 1\)
// shows: std::uint8_t
#include <cstdint>
#include <cstdio>
#include <cstdlib>

struct Pair { float low, high; };
struct Node { Node *next; Pair value; };
enum Mode { Plain, Double };
typedef enum { Left = -1, Right = 1 } Side;
namespace { constexpr auto Steps = 2; const double Half{0.5}; }

static Pair ordered(float a, float b, bool swaps = false) { if (swaps) return {b, a}; return Pair{a, b}; }

void kernel(int n, const std::uint8_t *__restrict in, Pair *out, const void *extra, Mode mode, Side side, Node *node) {
  using wide = std::int64_t;
  static_assert(sizeof(wide) == 8, "");
  for (auto i{0}; i < n; ++i) {
    for (int k = 0; k < Steps; k++) {
      const auto *scale = static_cast<const float *>(extra);
      auto byte = in[i];
      auto is_odd = byte % 2 == 1;
      constexpr int offset = 3;
      float table[offset]{1, 2};
      wide total(byte + offset), other = wide();
      Pair p{float(total + other), static_cast<float>(i + k)}, zero = {};
      bool is_last = i == n - 1 and not is_odd;
      decltype(p) copy{p};
      if (scale != nullptr && mode == Double) p = {p.low * *scale, copy.high + zero.low};
      if (node != NULL) p.low += node->value.low * side;
      out[i] = ordered(p.low + table[k], p.high * float{Steps} + float(Half) + sizeof(is_odd), is_last);
      out[i].high += *reinterpret_cast<const unsigned char *>(&in[i]);
    }
  }
}
