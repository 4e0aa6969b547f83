// command: verify
// shows: is proved equal
int kernel(int n, const int *x, int key) {
  for (int i = 0; i < n; i++)
    if (x[i] == key) return i;
  return -1;
}
// file: b.c
int kernel(int n, const int *x, int key) {
  int i = 0;
  for (; i + 2 <= n; i += 2)
    if (x[i] == key || x[i + 1] == key) return x[i] == key ? i : i + 1;
  return i < n && x[i] == key ? i : -1;
}
