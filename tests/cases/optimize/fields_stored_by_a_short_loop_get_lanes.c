// command: optimize
// shows: sizeof\(site\) == 20
typedef struct { float f[5]; } site;
void kernel(int n, const int *solid, const site *in, site *out) {
  for (int i = 0; i < n; i++) {
    const float *f = in[i].f;
    float *o = out[i].f;
    if (solid[i]) { o[0] = f[0]; o[1] = f[2]; o[2] = f[1]; o[3] = f[4]; o[4] = f[3]; continue; }
    float m = f[0] + f[1] + f[2] + f[3] + f[4], u = (f[1] - f[2]) / (m * m + 1), v = (f[3] - f[4]) / (m * m + 1);
    for (int k = 0; k < 5; k++) o[k] = 0.5f * f[k] + m * (u + k * v);
  }
}
