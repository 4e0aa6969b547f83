// script: Specialize.variable("p->size", 3, [cFor("k")])
// script: Specialize.variable("s.step", 2, [cFor("i")])
// shows: if \(p->size == 3\)
// shows: k < 3
// shows: if \(s.step == 2\)
// args: n=9 p->size=3 s.step=2
typedef struct { int size, step; } shape;
void kernel(int n, const shape *p, shape s, float *a) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < p->size; k++) a[i * s.step + k] += 1;
}
