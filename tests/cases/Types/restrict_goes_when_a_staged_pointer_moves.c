// script: Matrix.local_name([cFor("i")], var="q")
// shows: a\[2
// lacks: restrict
// args: a=20
void kernel(float *a) {
  float *restrict q = a;
  q += 2;
  q[0] = 1;
  for (int i = 1; i < 8; i++) q[i] += q[i - 1];
}
