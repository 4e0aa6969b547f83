// script: Function.inline([cFun("weight")])
// script: Loop.tile(4, [cTopFunDef("kernel"), cFor("i")], index="bi")
// script: Loop.tile(4, [cTopFunDef("other"), cFor("i")], index="bi")
// shows: physics::gamma
// shows: physics::Cell
#include <cmath>
namespace physics {
constexpr double gamma = 1.4;
enum { Width = 3 };
struct Cell { double mass; };
inline double weight(double x) {
  Cell cell{x * gamma};
  return cell.mass + Width;
}
void other(int n, double *a);
}
namespace app {
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double w = physics::weight(a[i]);
    a[i] = w;
  }
}
}
void physics::other(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] *= gamma;
}
