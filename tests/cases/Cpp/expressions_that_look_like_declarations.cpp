// command: verify
// shows: proved
typedef float real;
static float twice(float x) { return 2 * x; }
static float less(float a, float b) { return a - b; }
float kernel(float x, float max, int k) {
  typedef struct { int cell; } box;
  box b = {k};
  bool is_inside = max < real(k) || x > -1;
  return less(real{1}, twice(x)) + is_inside + b.cell;
}
// file: b.cpp
float kernel(float x, float max, int k) { return 1.0f - 2 * x + (max < (float)k || x > -1) + k; }
