// script: Loop.to_counted([cWhile()])
// shows: i < count
int kernel(int n, int *a) {
  while (n-- > 0) a[n] += n;
  return n;
}
