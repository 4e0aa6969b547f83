// script: Loop.move_out([cWriteVar("t")], upto="i")
void kernel(int n, double x, double *a) {
  int i, j;
  double t;
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) {
      t = x * x;
      a[j] += t;
    }
}
