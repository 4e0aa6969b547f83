// script: Matrix.delocalize("s", [cFor("i")], dim=2)
// expect: refuse
// says: escapes|does more than accumulate
struct state { unsigned total, other; };
void kernel(int n, struct state *history) {
  struct state s = {0, 0};
  for (int i = 0; i < n; i++) {
    s.total += i;
    history[i] = s;
  }
}
