// script: Function.uninline([cFor("i")], fct=[cFunDef("clear")])
// expect: refuse
// says: is not the body of `clear`
void clear(double *p, int n) { for (int k = 0; k < n; k++) p[k] = 0; }
void kernel(int n, double *a) { for (int i = 0; i < n; i++) a[n] = 0; }
