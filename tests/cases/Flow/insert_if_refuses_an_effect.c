// script: Flow.insert_if("n-- > 0", [cFor("i")])
// expect: refuse
// says: has an effect
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
}
