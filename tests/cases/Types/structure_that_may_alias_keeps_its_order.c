// script: Instr.move([cWrite(rhs=[cInt(1)])], dest=[tAfter, cVarDef("x")])
// shows: ot_apart\(
// overlap: no
struct __attribute__((may_alias)) word { int bits; };
float kernel(struct word *w, float *f) {
  w->bits = 1;
  float x = *f;
  return x;
}
