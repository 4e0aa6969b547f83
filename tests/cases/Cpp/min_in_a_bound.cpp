// sketch: for j by 4 { for i { for j { ... } } }
// shows: std::min
#include <algorithm>
using namespace std;
void kernel(int n, int m, float (*a)[64]) {
  for (int i = 0; i < std::min(n, m); i++)
    for (int j = 0; j < 61; j++) a[i][j] += min(i, j);
}
