// script: Function.uninline([cFor("i")], fct=[cFunDef("fill")])
// expect: refuse
// says: `a`|a\[0\]
void fill(double *p, double x) { for (int k = 0; k < 4; k++) p[k] += x; }
void kernel(double *a) { for (int i = 0; i < 4; i++) a[i] += a[0]; }
