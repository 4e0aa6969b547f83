// sizes: nr=60 nq=60 np=128 a=nr*nq*np c=np*np sum=np
/* Multiplies each row of a tensor by a matrix, in place. */
void kernel(int nr, int nq, int np, double a[nr][nq][np], double c[np][np], double sum[np]) {
  for (int r = 0; r < nr; r++)
    for (int q = 0; q < nq; q++) {
      for (int p = 0; p < np; p++) {
        sum[p] = 0;
        for (int s = 0; s < np; s++) sum[p] += a[r][q][s] * c[s][p];
      }
      for (int p = 0; p < np; p++) a[r][q][p] = sum[p];
    }
}
