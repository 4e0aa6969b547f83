// script: options(fp="relaxed")
// script: Accesses.scale([cArrayWrite("t")], factor=4)
// expect: refuse
// says: an access to `t` is not covered
void kernel(double *a) {
  double t[8];
  for (int i = 0; i < 8; i++) t[i] = a[i];
  for (int i = 0; i < 8; i++) a[i] = t[7 - i];
}
