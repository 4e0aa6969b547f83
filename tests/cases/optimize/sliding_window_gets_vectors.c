// command: optimize
// shows: ot_double\d mean
// lacks: \[lane\] \?
void kernel(const double *x, double *smooth, int days, int window) {
  for (int day = window; day < days; day++) {
    double mean = 0;
    for (int d = day - window; d < day; d++) mean += x[d];
    smooth[day] = mean / window;
  }
}
