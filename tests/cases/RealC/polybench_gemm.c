// sketch: function kernel_gemm
// sketch: parallel for i by 8 { ... for k by 4 { for i { for k { simd for j { C += _; } } } } }
// shows: POLYBENCH_2D\(C,NI,NJ,ni,nj\)
// shows: (?s)omp parallel.*_PB_NK
// shows: _Static_assert\(NJ == 25
// shows: #pragma endscop
#include <stdio.h>
#include "polybench.h"

/* Main computational kernel. The whole function will be timed,
   including the call and return. */
static
void kernel_gemm(int ni, int nj, int nk,
		 DATA_TYPE alpha,
		 DATA_TYPE beta,
		 DATA_TYPE POLYBENCH_2D(C,NI,NJ,ni,nj),
		 DATA_TYPE POLYBENCH_2D(A,NI,NK,ni,nk),
		 DATA_TYPE POLYBENCH_2D(B,NK,NJ,nk,nj))
{
  int i, j, k;

//BLAS PARAMS
// => Form C := alpha*A*B + beta*C,
#pragma scop
  for (i = 0; i < _PB_NI; i++) {
    for (j = 0; j < _PB_NJ; j++)
	C[i][j] *= beta;
    for (k = 0; k < _PB_NK; k++) {
       for (j = 0; j < _PB_NJ; j++)
	  C[i][j] += alpha * A[i][k] * B[k][j];
    }
  }
#pragma endscop

}

int main(void) {
  static DATA_TYPE A[NI][NK], B[NK][NJ], C[NI][NJ];
  for (int q = 0; q < NI * NJ * NK; q++) {
    A[q % NI][q % NK] += q / 7.0, B[q % NK][q % NJ] += q / 3.0, C[q % NI][q % NJ] += 1;
  }
  kernel_gemm(NI, NJ, NK, 1.5, 1.2, C, A, B);
  for (int q = 0; q < NI * NJ; q++) printf("%a\n", C[q / NJ][q % NJ]);
}
