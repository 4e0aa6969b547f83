// sketch: function kernel
// sketch: parallel for j { for i { out = _; } }
// shows: CLAMP\(
#define FOR(i, n) for (int i = 0; i < (n); ++i)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, lo, hi) MIN(MAX(x, lo), hi)

void kernel(int w, int h, const int *restrict in, unsigned char *restrict out) {
  FOR(i, w) FOR(j, h) out[j * w + i] = CLAMP(in[j * w + i], 0, 255);
}
