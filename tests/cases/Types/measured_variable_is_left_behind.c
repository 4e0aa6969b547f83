// script: Loop.fission([cFor("i"), cArrayWrite("a"), tAfter])
// shows: sizeof\(char\)
double q;
void kernel(int n, int *restrict a, float *restrict b) {
  for (int i = 0; i < n; i++) {
    char q = a[i];
    a[i] = q + 1;
    __typeof__(q) narrow = i * 100;
    b[i] = sizeof(q) + narrow;
  }
}
