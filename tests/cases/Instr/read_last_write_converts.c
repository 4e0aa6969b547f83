// script: Instr.read_last_write([cFor("i"), dForStop, cReadVar("count")], write=[cWriteVar("count")])
// script: Instr.read_last_write([cArrayRead("small")])
// script: Loop.grid_enumerate([cFor("i")], indices=["y", "x"])
void kernel(int m, int n, double x0, double *a) {
  float small[1];
  int count;
  count = m * n;
  small[0] = x0;
  for (int i = 0; i < count; i++) a[i] = small[0];
  a[0] = count + sizeof small;
}
