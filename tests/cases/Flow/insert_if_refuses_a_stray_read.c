// script: Flow.insert_if("a[0] > 0", [cFor("i")])
// expect: refuse
// says: read outside
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
}
