// sizes: m=1500 n=1500 d=(m+1)*(n+1) s=m t=n
static inline int min(int a, int b) { return a < b ? a : b; }

/* Levenshtein's table of distances between prefixes. */
void kernel(int m, int n, int *d, const int *s, const int *t) {
  for (int i = 0; i <= m; i++) d[i * (n + 1)] = i;
  for (int j = 0; j <= n; j++) d[j] = j;
  for (int i = 1; i <= m; i++)
    for (int j = 1; j <= n; j++) {
      int cost = s[i - 1] != t[j - 1];
      d[i * (n + 1) + j] =
          min(min(d[(i - 1) * (n + 1) + j] + 1, d[i * (n + 1) + j - 1] + 1), d[(i - 1) * (n + 1) + j - 1] + cost);
    }
}
