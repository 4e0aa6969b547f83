// script: Loop.shift([cFor("i")], start=0, index="k")
// shows: k = 0
void kernel(int lo, int n, double *a) { for (int i = lo; i <= n; i += 3) a[i - lo] += i; }
