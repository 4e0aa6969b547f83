// script: Loop.scale_range(0, [cFor("i")])
// expect: unusable
// says: from 1 to 4096
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
}
