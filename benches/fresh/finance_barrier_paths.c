// options: --arg paths=2048 --arg steps=64
// data: NEW(float, z, 2048 * 64, 1.7 * UNIT) NEW(float, p, 2048, 0)
// call: kernel(2048, 64, z, 100, 80, p)
void kernel(int paths, int steps, const float *normal, float strike, float barrier, float *payoff) {
  for (int p = 0; p < paths; ++p) {
    float spot = 100, total = 0;
    int alive = 1;
    for (int t = 0; t < steps; ++t) {
      spot += spot * (0.0002f + 0.02f * normal[p * steps + t]);
      total += spot;
      if (spot < barrier) alive = 0;
    }
    payoff[p] = alive && total / steps > strike ? total / steps - strike : 0;
  }
}
