// script: Specialize.assume("p->size", 3, [cFunDef("kernel")])
// script: Specialize.assume("dims[1]", 2, [cFunDef("kernel")])
// args: p->size=3 dims[1]=2 n=9
// shows: p->size == 3
// shows: dims\[1\] == 2
// shows: ot_apart\(
// shows: k < 3
typedef struct { int size; } layer;
void kernel(int n, const layer *p, const int *dims, int *out) {
  int step = dims[1];
  for (int i = 0; i < n; i++)
    for (int k = 0; k < p->size; k++) out[i + k] ^= i * step;
}
