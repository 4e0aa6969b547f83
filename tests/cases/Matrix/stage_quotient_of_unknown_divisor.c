// script: Matrix.local_name([cFor("i")], var="a", into="own")
// shows: if \(\w+_written\[
void kernel(int n, int q, float *a) {
  if (q > 0)
    for (int i = 0; i < n; i++) a[i / q] += 1;
}
