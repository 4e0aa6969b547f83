// script: Loop.grid_enumerate([cFor("cell")], indices=["y", "x"])
// expect: refuse
// says: might be negative
void kernel(double *out) {
  for (int cell = 0; cell < -2 * -3; cell++) out[cell] += cell;
}
