// sketch: function kernel_mean
// sketch: for i { simd for j { mean += _; } }
// flags: -DDATA_TYPE_IS_FLOAT
// shows: SCALAR_VAL\(0\.0\)
// shows: SQRT_FUN
#include <math.h>
#include <stdio.h>
#include "polybench.h"

static void kernel_mean(int ni, int nj, DATA_TYPE POLYBENCH_2D(data,NI,NJ,ni,nj), DATA_TYPE mean[NJ])
{
  int i, j;
#pragma scop
  for (j = 0; j < _PB_NJ; j++)
    {
      mean[j] = SCALAR_VAL(0.0);
      for (i = 0; i < _PB_NI; i++)
        mean[j] += data[i][j];
      mean[j] = SQRT_FUN(mean[j]);
    }
#pragma endscop
}

int main(void) {
  static DATA_TYPE data[NI][NJ], mean[NJ];
  for (int q = 0; q < NI * NJ; q++) data[q / NJ][q % NJ] = q / 7.0f;
  kernel_mean(NI, NJ, data, mean);
  for (int q = 0; q < NJ; q++) printf("%a\n", mean[q]);
}
