// script: Variable.inline([cVarDef("t")])
// lacks: struct bits t
struct bits { unsigned low : 3; int high : 4; };
int kernel(int a) {
  struct bits t = {a, a};
  return t.low - 9 + t.high;
}
