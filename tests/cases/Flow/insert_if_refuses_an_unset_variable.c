// script: Flow.insert_if("later > 1", [cArrayWrite("a")])
// expect: refuse
// says: before it has a value
int kernel(int *a) {
  int later;
  a[0] = 1;
  later = a[1];
  return later;
}
