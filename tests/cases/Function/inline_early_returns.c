// script: Function.inline([nbMulti, cFunDef("kernel"), cCall()], delete=True)
// lacks: static
static int find(int n, const int *a, int key) {
  if (n <= 0) return -2;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 2; j++) {
      if ((a[i] & 3) + j == key) return i; // found
      if (j > key) break;
    }
  return -1;
}
static void clear(int n, int *a) {
  if (n < 2) return;
  a[0] = 0;
  if (n > 4) {
    if (a[1] & 1) return;
    a[2] = 0;
  }
  a[1] = 0;
}
int kernel(int n, int *a) {
  int i = 3;
  int at = find(n, a, i) + find(n - 1, a, 4);
  clear(n, a);
  return at + find(n, a, 1);
}
