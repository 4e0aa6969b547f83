// script: Loop.collapse([cFor("i")])
void kernel(int m, int n, double *a) {
  for (int i = m - 4; i >= 0; i -= 2)
    for (int j = 3; j < n - 1; j += 3) a[0] = a[0] / 2 + i - j;
}
