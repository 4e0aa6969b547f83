// command: check
// shows: spread: its contract holds
// Each form in those slides' table of permissions, with the allocation macros of their trace.
#include <optitrust.h>

void spread(int m, int n, const float *gain, const float *line, float *grid, float *ends) {
  __requires("n > 0");
  __consumes("_RO(alpha, gain ~> Cell), _RO(beta, line ~> Matrix1(n))");
  __consumes("_Uninit(grid ~> Matrix2(m, n)), for i in 0..m -> &ends[i] ~> Cell");
  __produces("_RO(alpha, gain ~> Cell), _RO(beta, line ~> Matrix1(n))");
  __produces("grid ~> Matrix2(m, n), for i in 0..m -> &ends[i] ~> Cell");
  float *const scaled = (float *const)MALLOC2(1, n, sizeof(float));
  for (int j = 0; j < n; j++) scaled[MINDEX2(1, n, 0, j)] = *gain * line[j];
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) grid[MINDEX2(m, n, i, j)] = scaled[j];
    ends[i] += scaled[n - 1];
  }
  MFREE2(1, n, scaled);
}
