// script: Loop.tile(8, [cFor("i")], bound=TileDivides)
// expect: refuse
// says: may not divide
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] += i;
}
