// script: Loop.normalize([cFunDef("kernel")])
// shows: < count; 
// shows: n / 4
void kernel(unsigned n, long m, float *a, float *b) {
  while (n >= 4) {
    a[0] += a[1] * a[2] + a[3];
    a += 4;
    n -= 4;
  }
  while (n--) *a++ = 0;
  while (m > 0) {
    *b++ += 1;
    m -= 4;
  }
}
