// command: check
// flags: --infer --json
// shows: "inferred":\s*\[\s*"__writes\(\\"a ~> Matrix1\(m\)\\"\);"
// shows: (?s)"trusted_facts":\s*\[\s*\{.*"fact":\s*"m <= n"
#include <optitrust.h>
void kernel(int m, int n, float *a) {
  __modifies("a ~> Matrix1(n)");
  __ghost(assume, "m <= n");
  for (int i = 0; i < m; i++) a[i] = 0;
}
