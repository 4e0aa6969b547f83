// script: Specialize.variable("n", 3, [cFunDef("kernel")])
// shows: n == 3
int kernel(int n) {
  int *p;
  p = (int[]){1, 2, 3, 4} + (n & 1);
  return p[1];
}
