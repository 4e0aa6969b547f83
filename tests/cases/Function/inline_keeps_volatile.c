// script: Function.inline([cCall("pulse")])
// shows: volatile int \*port = a;
static void pulse(volatile int *port) { *port = 1; *port = 0; }
void kernel(int *a) { pulse(a); }
