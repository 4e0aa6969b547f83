// sketch: at [nbMulti, cFor("i")]
// sketch: for i by 4 { ... }
// shows: (?s)\+= 4.*\+= 4
void kernel(int n, float *a, float *b) {
  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 0; i < n; i++) b[i] = 2;
}
