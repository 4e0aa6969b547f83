// script: Loop.extend_range([cFor("i")], start=0)
// expect: refuse
// says: might miss the old values
void kernel(int n, int *a) { for (int i = 1; i < n; i += 2) a[i] = i; }
