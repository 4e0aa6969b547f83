// command: verify
// flags: --overlap
// expect: refuse
// says: from=to\+-?\d+
void kernel(int n, int *to, const int *from) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) to[i * n + j] = from[i * n + j] + 1;
}
// file: b.c
void kernel(int n, int *to, const int *from) {
  for (int j = 0; j < n; j++)
    for (int i = n - 1; i >= 0; i--) to[i * n + j] = from[i * n + j] + 1;
}
