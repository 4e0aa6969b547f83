// script: Loop.tile(4, [cFor("i")])
// expect: refuse
// says: wrap around
void kernel(int *a) {
  for (unsigned char i = 250; i != 4; i++)
    a[i] = 1;
}
