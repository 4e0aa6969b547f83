// script: Arith.expand([cArrayWrite("out")])
// expect: refuse
// says: may overflow
void kernel(long *out, long a, long b, long c) { out[0] = a * (b - c); }
