// script: Instr.insert("a[0] = 0;", [tFirst, cFunBody("kernel")], trust="it is overwritten")
// shows: a\[0\] = 0;
void kernel(double *a) { a[0] = 1; }
