// script: Loop.split_borders([cFor("i")])
// shows: u\[i \+ 1\] - u\[i - 1\]
void kernel(const int u[64], long v[64]) {
  for (int i = 0; i < 64; i++) v[i] = (long)u[(i + 1) & 63] - u[(i - 1) & 63];
}
