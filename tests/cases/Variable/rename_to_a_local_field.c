// script: Variable.rename([cVarDef("t")], into="x")
// shows: int x = n;
int kernel(int n) {
  typedef struct { int x; } box;
  int t = n;
  box b = {t};
  return b.x;
}
