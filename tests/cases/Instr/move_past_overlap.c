// script: Instr.move([cFor("j")], dest=[tBefore, cFor("i")])
// shows: // second\n +for \(int j
void kernel(int n, double *a, double *b) {
  for (int i = 0; i < n; i++) a[i] += 1;
  // second
  for (int j = 0; j < n; j++) b[j] *= 2;
}
