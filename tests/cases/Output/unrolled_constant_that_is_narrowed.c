// script: Loop.unroll([cFor("i")])
// shows: \(unsigned char\)
void kernel(int *a) {
  for (int i = 0; i < 4; i++) {
    unsigned char level = 230 + i * 20;
    a[i] = level;
  }
}
