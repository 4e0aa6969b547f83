// script: Matrix.delocalize("sets", [cFor("i")], dim=2, ops=("clear", "merge"), trust="a union has no order")
// script: Specialize.any("i > 4 ? 0 : 1", [cAny])
typedef struct { unsigned bits; } set;
static void clear(set *s) { s->bits = 0; }
static void add(set *s, int bit) { s->bits |= 1u << bit; }
static void merge(set *into, set *from) { into->bits |= from->bits; }
unsigned kernel(int n) {
  set sets[3] = {{1}, {2}, {4}};
  for (int i = 0; i < n; i++) add(&sets[i % 3], i % 32);
  return sets[0].bits + 3 * sets[1].bits + 5 * sets[2].bits;
}
