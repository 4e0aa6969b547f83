// script: Matrix.delocalize("s", [cFor("i")], dim=2)
// expect: refuse
// says: does more than accumulate
struct state { unsigned total, twice; };
void kernel(int n, const unsigned *restrict a, struct state *restrict s) {
  for (int i = 0; i < n; i++) {
    s->total += a[i];
    s->twice += s->total;
  }
}
