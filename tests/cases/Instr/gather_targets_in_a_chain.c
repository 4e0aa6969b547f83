// script: Instr.gather_targets([cArrayWrite("out")])
// expect: refuse
// says: dependence
void kernel(double *out) { out[0] = 1; double y = out[0] + 1; out[1] = y; }
