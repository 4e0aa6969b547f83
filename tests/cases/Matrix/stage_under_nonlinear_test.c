// script: Matrix.local_name([cFor("i")], var="a", into="own")
// shows: if \(\w+_written\[
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++)
    if (i * i < n) a[i] += 1;
}
