// command: check
// shows: main: no contract
#include <stdio.h>
#include <optitrust.h>

struct grid { int n; double *cells; };
void fill(double *a, int n);

struct grid *make(int n) {
  struct grid *g = malloc(sizeof *g);
  g->n = n;
  g->cells = calloc(n, sizeof(double));
  return g;
}

double window(int n, const double *a, const int *at) {
  double w[16], s = 0;
  for (int i = 0; i < n; i++) w[i] = a[i];
  for (int i = 0; i < n; i++) s += w[at[i]];
  return s;
}

int main(int argc, char **argv) {
  int n;
  if (argc < 2 || sscanf(argv[1], "%d", &n) != 1) return 1;
  double *a = malloc(n * sizeof(double)), *b = malloc(n * sizeof(double));
  fill(a, n);
  for (int t = 0; t < 5; t++) {
    for (int i = 0; i < n; i++) b[i] = a[i] / 2;
    double *swap = a;
    a = b;
    b = swap;
  }
  printf("%g\n", a[0]);
  free(a);
  free(b);
  return 0;
}
