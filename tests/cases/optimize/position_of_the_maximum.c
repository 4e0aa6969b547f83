// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// args: n=1000
// shows: max_p_in_block_parts
int kernel(int n, const float *p) {
  int max_i = 0;
  float max_p = p[0];
  for (int i = 1; i < n; i++) {
    if (p[i] > max_p) {
      max_i = i;
      max_p = p[i];
    }
  }
  return max_i;
}
