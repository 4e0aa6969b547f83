// script: Matrix.delocalize("sets", [cFor("i")], dim=2, ops=("clear", "merge"))
// expect: refuse
// says: `merge` is not proved
typedef struct { int last; } set;
static void clear(set *s) { s->last = 0; }
static void add(set *s, int value) { s->last = value; }
static void merge(set *into, set *from) { into->last = from->last; }
int kernel(int n) {
  set sets[2] = {{1}, {2}};
  for (int i = 0; i < n; i++) add(&sets[i % 2], i);
  return sets[0].last;
}
