// sketch: function kernel
// sketch: parallel for j { for i { z = _; } }
#include <complex.h>
#include <stdio.h>

void kernel(int n, double complex z[n][n], double complex w) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) z[j][i] = z[j][i] * w + I;
}

int main(void) {
  double complex z[2][2] = {{1, 2}, {3, 4}};
  kernel(2, z, 1 + I);
  printf("%g %g\n", creal(z[1][0]), cimag(z[0][1]));
}
