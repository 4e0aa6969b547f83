// script: Accesses.shift([nbMulti, cOr([[cArrayRead("t")], [cArrayWrite("t")]])], factor="i", inv=True, trust="cell i is always reached as t[i]")
// shows: t\[i\] \+ i
void kernel(long *a) {
  long t[8];
  for (int i = 0; i < 8; i++) t[i] = a[i] / 2;
  for (int i = 0; i < 8; i++) a[i] = t[i];
}
