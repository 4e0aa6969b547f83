// script: Arith.factor([cArrayWrite("out")])
// shows: \(b \+ c\) \* a
void kernel(unsigned *out, unsigned a, unsigned b, unsigned c) { out[0] = a * b + c * a; }
