// script: Loop.tile(4, [cFor("i")])
// expect: refuse
// says: may change
void kernel(int *a) {
  for (int i = 0; i < a[0]; i++)
    a[i] = 3;
}
