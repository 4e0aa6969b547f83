// command: optimize
// flags: --arg s.size=3 --arg dims[0]=2
// args: s.size=3 dims[0]=2 s.n=40
// shows: s.size == 3
// shows: dims\[0\] == 2
typedef struct { int size, n; } shape;
void kernel(shape s, const int *dims, float *out, const float *in) {
  const int stride = dims[0];
  for (int i = 0; i < s.n; i++) {
    float sum = 0;
    for (int k = 0; k < s.size; k++) sum += in[i * s.size + k];
    out[i] = sum;
  }
  for (int i = 0; i < s.n; i++) out[i] *= in[i * stride];
}
