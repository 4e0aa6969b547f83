// script: Variable.bind("first", [cArrayRead("b")])
// script: Instr.delete([occFirst, cArrayWrite("a")])
// shows: \(void\)first;
void kernel(float *restrict a, const float *restrict b) {
  a[0] = b[0];
  a[0] = 2;
}
