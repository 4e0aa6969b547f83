// script: Loop.unroll_and_jam(2, [cFor("i")])
// lacks: int i =
void kernel(double a[4][5][6]) {
  int i, j, k;
  for (i = 0; i < 4; i++) for (j = 0; j < 5; j++) for (k = 1; k < 6; k++) a[i][j][k] += a[i][j][k - 1];
}
