// command: optimize
// shows: invariant = 1 - powf\(rule->decay
#include <math.h>
struct rule { int count, age; float decay; };
void kernel(const struct rule *rule, int n, float *w, const float *g) {
  for (int i = 0; i < n; i++) w[i] -= g[i] / (1 - powf(rule->decay, rule->age));
}
