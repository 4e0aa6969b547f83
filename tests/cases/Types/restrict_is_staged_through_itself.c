// script: Matrix.local_name([cFor("i")], var="row")
// shows: = row\[
// lacks: a\[
// args: n=5 a=20
void kernel(int n, float *a) {
  float *restrict row = a + 3;
  row[0] = 1;
  for (int i = 1; i < n; i++) row[i] += row[i - 1];
}
