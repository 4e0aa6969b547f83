// script: Matrix.delocalize("s", [cFor("i")], field="total", dim=2)
// script: Specialize.any("i % 2", [cAny])
// shows: s_total_copies\[
// shows: s.last = a\[i\]
struct state { unsigned total, last; };
unsigned kernel(int n, const unsigned *a) {
  struct state s = {1, 2};
  for (int i = 0; i < n; i++) {
    s.total += a[i] ^ s.last;
    s.last = a[i];
  }
  return s.total;
}
