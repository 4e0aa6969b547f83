// script: Accesses.shift([cVarDef("t")], factor="base", inv=True)
// shows: t\[0\] \+ base
unsigned kernel(unsigned base, unsigned x) {
  unsigned t[3] = {x};
  t[1] += x;
  t[2] *= 3;
  t[x % 3] ^= 5;
  return t[0] + t[1] * t[2];
}
