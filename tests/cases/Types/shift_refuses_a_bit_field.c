// script: Accesses.shift([cVarDef("t")], field="low", factor="3")
// expect: refuse
// says: holds integers
struct bits { unsigned low : 3; };
int kernel(int a) {
  struct bits t;
  t.low = a;
  return t.low;
}
