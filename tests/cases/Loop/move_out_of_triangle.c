// script: Loop.move_out([cArrayWrite("seen")])
// shows: if \(
void kernel(int n, int *restrict a, int *restrict seen) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) {
      seen[i] = 1;
      a[j] = i;
    }
}
