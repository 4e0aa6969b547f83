// script: Instr.read_last_write([cReturn(), cReadVar("x")])
// expect: refuse
// says: through `x`
double kernel(double x) { x = x * 2; return x; }
