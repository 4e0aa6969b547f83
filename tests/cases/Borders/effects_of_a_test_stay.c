// script: Flow.decide([cFor("i")])
// shows: count\+\+ > 3
// shows: a\[i\]--
int kernel(int n, unsigned char *a) {
  int count = 0;
  for (int i = 0; i < n; i++) {
    if (count++ > 3 || i >= 0) a[i] += 2;
    if (a[i]-- < 256 && i < n) a[i] *= 3;
  }
  return count;
}
