// command: optimize
// expect: refuse
// says: the container `std::vector`
#include <vector>
using namespace std;
void kernel(int n, float *a) {
  vector<float> copy(a, a + n);
  for (int i = 0; i < n; i++) a[i] = copy[n - 1 - i];
}
