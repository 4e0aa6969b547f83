// command: check
// flags: --function kernel --explain
// shows: read after write: a\[i\]\[j\] .* distance \(1, -2\)
// shows: cannot be parallel: there is a dependence through `a`
// shows: (?s)loop over `j`.*carries no dependence\s+can be parallel
#include <optitrust.h>

void kernel(int n, float a[n][n]) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n - 2; j++) a[i][j] = a[i - 1][j + 2];
}
