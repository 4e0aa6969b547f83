// script: Rewrite.equiv_at("unsigned a; ==> 2 * a == a + a", [cWrite(), dRHS])
// expect: refuse
// says: side effect
unsigned next(void);
void kernel(unsigned *a) { a[0] = 2 * next(); }
