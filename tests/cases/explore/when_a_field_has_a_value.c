// sketch: when p->shape.taps[1] == 4
// sketch: for i { ... }
// args: p->shape.taps[1]=4 n=9
// shows: p->shape.taps\[1\] == 4
// shows: k < 4
typedef struct { struct { int taps[2]; } shape; } filter;
void kernel(int n, const filter *p, float *out, const float *in) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < p->shape.taps[1]; k++) out[i] += in[i + k];
}
