// script: Loop.tile(12, [cFor("i")], index="outer")
// script: Loop.tile(4, [cFor("i")], index="inner")
// shows: outer -= 24
void kernel(int n, double *a) {
  for (int i = n - 2; i >= 0; i -= 2)
    a[i] += a[i + 1];
}
