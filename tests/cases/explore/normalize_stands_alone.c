// sketch: for i { normalize }
// expect: unusable
// says: a guide of its own
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) *a++ = 0;
}
