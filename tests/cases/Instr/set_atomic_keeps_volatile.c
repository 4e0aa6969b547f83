// script: Instr.set_atomic([cVarDef("seen")])
// shows: volatile int seen;
int kernel(const int *p) {
  volatile int seen = p[0];
  return seen;
}
