// options: --fp relaxed --arg scenarios=500 --arg positions=400
// data: NEW(double, s, 500 * 400, 0.05 * UNIT) NEW(double, d, 400, UNIT) NEW(double, g, 400, UNIT) NEW(double, l, 500, 0)
// call: kernel(500, 400, s, d, g, l)
void kernel(int scenarios, int positions, const double *shock, const double *delta, const double *gamma, double *loss) {
  for (int s = 0; s < scenarios; s++) {
    loss[s] = 0;
    for (int p = 0; p < positions; p++) {
      double move = shock[s * positions + p];
      loss[s] -= delta[p] * move + 0.5 * gamma[p] * move * move;
    }
  }
}
