// sketch: function kernel
// sketch: parallel for i { squares = _; }
// shows: goto done
#include <stdio.h>
#include <stdlib.h>

int kernel(int n, const double *x, double *total) {
  int status = -1;
  double *squares = malloc(n * sizeof *squares);
  if (!squares) goto done;
  for (int i = 0; i < n; i++) squares[i] = x[i] * x[i];
  for (int k = 0; k < n; k++) *total += squares[k];
  status = 0;
done:
  free(squares);
  return status;
}

int main(void) {
  double x[4] = {1, 2, 3, 4}, total = 0;
  int status = kernel(4, x, &total);
  printf("%d %g\n", status, total);
}
