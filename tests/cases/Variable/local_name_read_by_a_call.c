// script: Variable.local_name([cFor("i")], var="total")
// expect: refuse
// says: through `total`
int total;
static int half(void) { return total / 2; }
void kernel(int n) { for (int i = 0; i < n; i++) total = half() + i; }
