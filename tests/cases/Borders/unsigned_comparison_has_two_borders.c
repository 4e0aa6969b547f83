// script: Loop.split_borders([cFor("i")])
// shows: for \(int i = 3; [^\n]*\n[^\n]*\n[^\n]*t\+\+\)\s+s \+=
void kernel(int n, const short *a, int *b) {
  for (int i = 0; i < n; i++) {
    int s = 0;
    for (int t = -3; t <= 3; t++)
      if ((unsigned)(i + t) < (unsigned)n) s += a[i + t];
    b[i] = s;
  }
}
