// script: Loop.tile(4, [cFor("i")], index="b")
// script: Loop.color(2, [cFor("b")], index="c")
// script: Omp.parallel_for([cFor("b")])
// shows: c < 2
void kernel(int n, unsigned *a) { for (int i = 0; i < n; i++) { a[i] += i; a[i + 1] += 2; } }
