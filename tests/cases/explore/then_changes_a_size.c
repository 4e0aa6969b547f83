// sketch: for i by 8 { ... }
// sketch: then
// sketch: for i by 6 { for i { a = _; } }
// shows: \+= 6
// lacks: \+= 8
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] = i;
}
