// script: Instr.set_atomic([cVarDef("slot")], order="acq_rel")
// script: Instr.set_atomic([cWriteVar("seen")])
// script: Instr.set_atomic([cArrayWrite("a", index=[cVar("slot")])])
// shows: int slot;\s+#pragma omp atomic capture acq_rel\s+slot = size\+\+;
// shows: atomic read\s+seen = a\[0\]
// shows: atomic write\s+a\[slot % 2\] = seen
static int size;
void kernel(float *a) {
  const int slot = size++;
  float seen;
  seen = a[0];
  if (seen > 0) a[slot % 2] = seen + 1;
}
