// script: Variable.rename([cVarDef("t")], into="next")
// script: Variable.rename([cFor("i")], into="cell")
// shows: double next = a\[cell\] \+ 1;
// shows: // the square
// lacks: = t \* t;
// args: n=7
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double t = a[i] + 1;
    a[i] = t * t; // the square
  }
}
