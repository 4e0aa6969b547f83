// command: verify
// shows: is proved equal
long kernel(int n, const int *x) {
  long s = 0;
  for (int i = 0; i < n; i++) s += x[i];
  return s;
}
// file: b.c
long kernel(int n, const int *x) {
  long part[4] = {0};
  for (int i = 0; i < n; i++) part[i & 3] += x[i];
  return (part[3] + part[1]) + (part[2] + part[0]);
}
