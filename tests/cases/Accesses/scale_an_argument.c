// script: options(fp="relaxed")
// script: Accesses.scale([nbMulti, cVar("v")], factor="dt")
// script: Arith.simpl([cFor("t")])
// shows: x\[i\] \+= v_copy\[i\];
// args: n=5
void kernel(int n, double *x, double *v, double dt) {
  for (int t = 0; t < 4; t++)
    for (int i = 0; i < n; i++) {
      v[i] *= 0.9;
      x[i] += dt * v[i];
    }
}
