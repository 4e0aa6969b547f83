// command: optimize
// expect: refuse
// says: C\+\+ beyond the tool: it uses the container `std::vector`
#include <vector>
void kernel(std::vector<float> &a) {
  for (unsigned i = 0; i < a.size(); i++) a[i] *= 2;
}
