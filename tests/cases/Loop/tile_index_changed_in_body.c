// script: Loop.tile(4, [cFor("i")])
// expect: refuse
// says: `i` may change
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0) i++;
}
