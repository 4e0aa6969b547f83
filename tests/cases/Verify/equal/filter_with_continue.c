// command: verify
// shows: is proved equal
int kernel(int n, const int *x, int *kept) {
  int count = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > 0) kept[count++] = x[i];
  return count;
}
// file: b.c
int kernel(int n, const int *x, int *kept) {
  int count = 0;
  for (const int *end = x + n; x < end; x++) {
    if (*x <= 0) continue;
    kept[count] = *x;
    count += 1;
  }
  return count;
}
