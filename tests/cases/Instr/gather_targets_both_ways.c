// script: Instr.gather_targets([cArrayWrite("out")], dest=GatherAtFirst)
// shows: out\[0\] = x;\s+out\[1\] = y;
double kernel(double *restrict out, double x) {
  out[0] = x;
  double y = x + 1;
  double z = out[0] * 2;
  out[1] = y;
  return z;
}
