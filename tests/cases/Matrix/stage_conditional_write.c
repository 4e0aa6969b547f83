// script: Matrix.stage([cFor("i")], var="y")
// shows: if \(\w+_written\[
void kernel(int n, double *y) {
  for (int i = 0; i < n; i++)
    if (y[i] < 0) y[i] = 0;
}
