// script: Loop.split_borders([cFor("x")])
// shows: int at = x \+ d;\s+sum \+=
void kernel(int w, int radius, const short *in, int *out) {
  for (int x = 0; x < w; x++) {
    int sum = 0;
    for (int d = -radius; d <= radius; d++) {
      int at = x + d;
      if (at < 0) at = 0;
      if (at > w - 1) at = w - 1;
      sum += in[at];
    }
    out[x] = sum;
  }
}
