// script: Loop.tile(4, [cTopFunDef("kernel"), cFor("i")], index="bi")
// shows: bi \+= 4
// shows: template <class T, int N = \(3 > 2\)>\nstruct Box : std::vector<::Point> \{\n  Box\(\) : low\{1\}, high\(2\) \{\}
// shows: R"x\(a \} " \{\n#if 0\)x"
#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>
using namespace std;

struct Point { float x, y; };
template <class T, int N = (3 > 2)>
struct Box : std::vector<::Point> {
  Box() : low{1}, high(2) {}
  T low, high;
};
class Counter {
 public:
  explicit Counter(int start);
  int next() { return ++count; }
  Counter &operator=(int value);
 private:
  int count, unused;
};
Counter::Counter(int start) : count{start}, unused{0} {}
Counter &Counter::operator=(int value) { count = value + unused; return *this; }
ostream &operator<<(ostream &out, const Point &p) { return out << p.x << ' ' << p.y; }
enum class Colour : char { Red, Green };
auto twice = [](int x) { return 2 * x; };
const char *text = R"x(a } " {
#if 0)x";
vector<float> weights{1, 2, 3};

void kernel(int n, Point *points, const float *weights) {
  for (int i = 0; i < n; i++) points[i].x = max(points[i].y, sqrt(weights[i % 3]));
}

int main() {
  Box<int> box;
  box.resize(1'001, Point{0, 1.25f});
  kernel(static_cast<int>(box.size()), box.data(), weights.data());
  Counter counter(twice(box.high));
  for (const auto &p : box) cout << hexfloat << p << counter.next() << '\n';
  cout << text << int(Colour::Green);
}
