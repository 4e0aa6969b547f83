// script: Loop.to_counted([cWhile()])
// shows: i < count
void kernel(unsigned char n, float *a) {
  for (float *p = a, *end = a + n; p != end; p++) *p *= 2;
}
