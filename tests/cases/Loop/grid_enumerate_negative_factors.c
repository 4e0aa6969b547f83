// script: Loop.grid_enumerate([cFor("cell")], indices=["x", "y", "z"])
// args: a=-2 b=-3 c=2
// args: a=2 b=3 c=4
void kernel(int a, int b, int c, double *out) {
  for (int cell = 0; cell < a * b * c; cell++) out[cell % 7] += cell;
}
