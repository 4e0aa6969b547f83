// script: Rewrite.equiv_at("int k; ==> k == k + 0 * a[99]", [cWrite(), dRHS])
// expect: refuse
// says: not evaluated by the original
void kernel(int *a, int x) { a[0] = x; }
