// script: Instr.read_last_write([cReturn(), cVar("q")])
// lacks: restrict
// shows: return a\[0\]
// args: a=2
float kernel(float *a) {
  float *restrict q = a;
  q[0] = 5;
  return q[0];
}
