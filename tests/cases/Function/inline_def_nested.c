// script: Function.inline_def([cFunDef("twice")])
// shows: double twice
// lacks: [=(] ?twice\([ab]
double twice(double x) { return x + x; }
static double four(double b) { return twice(twice(b)); }
void kernel(double *a) { a[0] = twice(a[1]) + four(a[2]); }
