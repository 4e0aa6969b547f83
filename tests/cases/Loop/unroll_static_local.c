// script: Loop.unroll([cFor("i")])
// expect: refuse
// says: `seen` is `static`
void kernel(int *a) { for (int i = 0; i < 2; i++) { static int seen; a[i] = seen++; } }
