// script: Arith.simpl([cFor("i")])
// shows: i / 8
void kernel(int *out) {
  for (int i = 0; i < 8; i++) {
    i += 9;
    out[0] = i / 8 + 0;
  }
}
