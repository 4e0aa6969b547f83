// script: Loop.tile(4, [cFor("j")])
// script: Loop.unroll([cFor("i")])
// shows: float \*restrict row
// args: n=9 a=40
void kernel(int n, float *a) {
  for (int i = 0; i < 2; i++) {
    float *restrict row = a + i * n;
    for (int j = 0; j < n; j++) row[j] += 1;
  }
}
