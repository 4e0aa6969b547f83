// script: Loop.normalize([cFunDef("kernel")])
// shows: b\[i\]
int kernel(int k, float *b) {
  while ((k -= 3) >= 0) *b++ += k;
  return k;
}
