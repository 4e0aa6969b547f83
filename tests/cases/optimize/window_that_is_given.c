// command: optimize
// flags: --arg win=2
// shows: win == 2
void kernel(int n, int win, const float *in, float *out) {
  for (int x = 0; x < n; x++) {
    float sum = 0;
    for (int k = 0; k < win; k++) sum += in[x * win + k];
    out[x] = sum;
  }
}
