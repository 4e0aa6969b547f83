// script: Instr.read_last_write([cReturn(), cReadVar("x")], write=[cWriteVar("x")])
// expect: refuse
// says: does not always run
double kernel(int k, double x) { if (k) x = 2; return x; }
