// data: NEW(double, x, 1024, UNIT) NEW(double, v, 1024, UNIT)
// call: kernel(1024, 200, 0.01, x, v)
void kernel(int members, int steps, double dt, double *angle, double *speed) {
  for (int m = 0; m < members; m++) {
    double a = angle[m], w = speed[m];
    for (int s = 0; s < steps; s++) {
      w -= 0.5 * dt * (a - a * a * a / 6);
      a += dt * w;
      w -= 0.5 * dt * (a - a * a * a / 6);
    }
    angle[m] = a;
    speed[m] = w;
  }
}
