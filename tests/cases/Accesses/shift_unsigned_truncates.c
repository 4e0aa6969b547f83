// script: Accesses.shift("5u", [cVarDef("x")], inv=True)
unsigned kernel(unsigned char c) {
  unsigned x = c * 0.5 + 1.7;
  x += 2.5;
  return x;
}
