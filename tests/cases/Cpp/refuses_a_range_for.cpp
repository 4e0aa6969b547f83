// command: optimize
// expect: refuse
// says: a range-based `for`
void kernel(float (&a)[8]) {
  for (float &x : a) x = 0;
}
