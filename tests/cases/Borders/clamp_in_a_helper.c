// command: optimize
// shows: s\[\(?x - 1\)?\]|= x - 1;
static int clamp(int v, int lo, int hi) { return v < lo ? lo : v > hi ? hi : v; }
void kernel(int w, const float *s, float *d) {
  for (int x = 0; x < w; x++) d[x] = s[clamp(x - 1, 0, w - 1)] + s[clamp(x + 1, 0, w - 1)];
}
