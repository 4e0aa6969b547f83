// script: Function.uninline([cFor("i")], fct=[cFunDef("fill")])
// expect: refuse
// says: `a\[0\]` would be computed where the source does not
void fill(double *p, double x) { for (int k = 0; k < 4; k++) p[k] += x; }
void kernel(double *a) { for (int i = 0; i < 4; i++) a[i] += a[0]; }
