// sizes: n=500 table=n*n bases=n
#define MAX(a, b) ((a) >= (b) ? (a) : (b))

/* Nussinov's table of the most base pairs in each stretch of RNA. */
void kernel(int n, int table[n][n], const int bases[n]) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = i + 1; j < n; j++) {
      table[i][j] = MAX(table[i][j], table[i][j - 1]);
      table[i][j] = MAX(table[i][j], table[i + 1][j]);
      if (i < j - 1) table[i][j] = MAX(table[i][j], table[i + 1][j - 1] + ((bases[i] + bases[j]) % 4 == 3));
      for (int k = i + 1; k < j; k++) table[i][j] = MAX(table[i][j], table[i][k] + table[k + 1][j]);
    }
}
