// sketch: function kernel
// sketch: for j { for i { y += _; } }
// shows: (?s)void kernel.*assert\(rows >= 0\)
#include <assert.h>
#include <stdio.h>

static void accumulate(int n, int m, const double *restrict A, double *restrict y) {
  assert(n >= 0);
  // one column at a time
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) y[i] += A[j * m + i];
}

void kernel(int rows, int columns, const double *restrict A, double *restrict y) {
  accumulate(rows, columns, A, y);
}

int main(void) {
  double A[6] = {1, 2, 3, 4, 5, 6}, y[3] = {0};
  kernel(2, 3, A, y);
  printf("%g %g %g\n", y[0], y[1], y[2]);
}
