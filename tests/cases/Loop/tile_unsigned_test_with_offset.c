// script: Loop.tile(4, [cFor("i")], index="bi")
// shows: bi \+= 4
void kernel(unsigned long n, float *a, const float *b) {
  for (unsigned long i = 1; i + 2 < n; i++) a[i] = b[i - 1] + b[i + 2];
}
