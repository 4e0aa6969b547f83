// script: Loop.split_range([cFor("i")], cut="a[0]")
// expect: refuse
// says: through `a`
void kernel(int n, int *a) { for (int i = 0; i < n; i++) a[i] = i; }
