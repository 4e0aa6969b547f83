// script: Matrix.memcpy([cFor("i")])
// expect: refuse
// says: not known to follow each other
void kernel(int n, float *a, const float *b) {
  for (int i = 0; i < n; i++) a[i] = b[2 * i];
}
