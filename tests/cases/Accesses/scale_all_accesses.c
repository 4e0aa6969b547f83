// script: options(fp="relaxed")
// script: Accesses.scale([nbMulti, cOr([[cArrayRead("t")], [cArrayWrite("t")]])], factor=4, inv=True)
// shows: t\[i\] = a\[i\] / 4
// lacks: isfinite
void kernel(double *a) {
  double t[8];
  for (int i = 0; i < 8; i++) t[i] = a[i];
  for (int i = 0; i < 8; i++) a[i] = t[7 - i];
}
