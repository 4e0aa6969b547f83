// script: Flow.to_select([cIf()])
// shows: a\[0\] = k > 0 \?
void kernel(int k, long *a) {
  if (k > 0) a[0] = 16777217; else a[0] = 0.5f;
}
