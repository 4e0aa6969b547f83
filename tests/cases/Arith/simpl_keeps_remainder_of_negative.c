// script: Arith.simpl([cFor("i")])
// shows: i % 8
// args: n=20
void kernel(int n, int *out) {
  for (int i = -n; i < n; i++) out[i + n] = i % 8 + 0;
}
