// script: Specialize.variable("n", 2, [cWhile()])
// expect: refuse
// says: assigns `n`
void kernel(int n, int *a) { while (n > 0) a[--n] = 0; }
