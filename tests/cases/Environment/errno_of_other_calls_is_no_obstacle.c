// script: Omp.parallel_for([cFor("i")])
// shows: omp parallel for
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
void die(const char *what) { perror(what), exit(1); }
static void kernel(int n, double *x) {
  for (int i = 0; i < n; i++) x[i] = exp(x[i]);
}
int main(void) {
  long n = strtol("9", 0, 10);
  if (errno) die("the size");
  double *x = calloc(n, sizeof *x);
  kernel(n, x);
  double *y = malloc(8);
  if (!y) die("memory");
  errno = 0;
  *y = strtod("2", 0);
  if (errno == ERANGE || printf("%g\n", x[3] * *y) < 0) die("the output");
  free(x), free(y);
}
