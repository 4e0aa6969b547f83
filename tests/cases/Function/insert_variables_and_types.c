// script: Function.insert("enum { LAST = N - 1 };\ntypedef struct { int a; } box;\nstatic int calls = 1, spare;\nstatic int counted(void) { static box seen; return seen.a += calls + LAST; }", [tAfter, cFunDef("kernel")])
// shows: enum \{ LAST = N - 1 \};
// shows: static int calls = 1;
// shows: static box seen;
#define N 4
int kernel(int n) { return n + N; }
