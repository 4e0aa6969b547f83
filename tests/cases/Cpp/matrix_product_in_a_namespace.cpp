// command: optimize
// shows: static_assert\(linalg::dense::N == 96
// shows: (?s)typedef float \w*float\d+ .*namespace linalg
// lacks: _Static_assert| restrict|_Bool
#include <cstddef>
#include <vector>

namespace linalg {
using real = float;
namespace dense {
constexpr int rounded_up(int n, int to) { return (n + to - 1) / to * to; }
constexpr int N = rounded_up(90, 32);

void kernel(const real (&a)[N][N], const real (&b)[N][N], real (&c)[N][N]) noexcept {
  for (std::size_t i = 0; i < N; i++)
    for (std::size_t j = 0; j < N; j++) {
      real sum{};
      for (std::size_t k = 0; k < N; k++) sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}
}  // namespace dense
}  // namespace linalg
