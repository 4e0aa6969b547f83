// command: optimize
// expect: refuse
// says: it binds a reference to the result of
#include <algorithm>
void kernel(int n, float *a, float *b) {
  for (int i = 0; i < n; i++) {
    const float &larger = std::max(a[i], b[i]);
    a[i] += 1;
    b[i] = larger;
  }
}
