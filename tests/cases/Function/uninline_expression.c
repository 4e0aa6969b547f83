// script: Function.uninline([cArrayWrite("a"), dRHS], fct=[cFunDef("lerp")])
// shows: lerp\(a\[0\], a\[1\], t\)
double lerp(double from, double to, double at) { return from + (to - from) * at; }
void kernel(double t, double *a) { a[2] = a[0] + (a[1] - a[0]) * t; }
