// script: Loop.reverse([cFor("i")])
// shows: (?m)^ *return s;
long kernel(int n, const short *a) { long s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
