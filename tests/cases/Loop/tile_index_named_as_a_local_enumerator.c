// script: Loop.tile(4, [cFor("i")])
// shows: bi2 \+= 4
void kernel(int n, int *a) {
  enum { bi = 3 };
  for (int i = 0; i < n; i++) a[i] = bi;
}
