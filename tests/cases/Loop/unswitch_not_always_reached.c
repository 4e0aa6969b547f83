// script: Loop.unswitch([occLast, cIf()])
// expect: refuse
// says: not every iteration reaches it
void kernel(int n, int d, int *a) { for (int i = 0; i < n; i++) if (d) { if (n / d) a[i] = 0; } }
