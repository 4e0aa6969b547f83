// script: Specialize.variable("g", 2, [cFor("i")])
// expect: refuse
// says: through `g`
int g;
static void next(void) { g++; }
void kernel(int n, int *a) { for (int i = 0; i < n; i++) { a[i] = g; next(); } }
