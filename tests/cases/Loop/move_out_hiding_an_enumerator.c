// script: Loop.move_out([cVarDef("K")])
// shows: int K2 = x
enum { K = 3 };
int kernel(int x, int *a) {
  for (int i = 0; i < 3; i++) {
    int K = x;
    a[i] = K;
  }
  return K;
}
