// command: optimize
// expect: refuse
// says: the reference `count` in a `switch`
void kernel(int n, const int *a, int &count) {
  for (int i = 0; i < n; i++)
    switch (a[i]) { case 1: count++; case 2: count++; }
}
