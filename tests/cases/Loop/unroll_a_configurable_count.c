// script: Loop.unroll([cFor("k")])
// shows: _Static_assert
#define TAPS 3
void kernel(float *a) {
  for (int k = 0; k < TAPS; k++) { again: a[k] += TAPS; }
}
