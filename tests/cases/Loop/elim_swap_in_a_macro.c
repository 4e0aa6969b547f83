// script: Loop.elim_swap([cFor("t")])
// shows: a\[i\] = b\[i \+ 1\]
#define SWAP(x, y) do { int *spare = x; x = y; y = spare; } while (0)
void kernel(int steps, int n, int *a, int *b) {
  for (int t = steps; t > 0; t -= 2) {
    for (int i = 0; i < n; i++) b[i] = a[i + 1] / 2 + t;
    SWAP(a, b);
    a[0] ^= 1;
  }
}
