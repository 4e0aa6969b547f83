// script: Variable.local_name([cFor("i")], var="total")
// expect: refuse
// says: may leave
int total;
void kernel(int n) { for (int i = 0; i < n; i++) { total = i; if (i == 3) return; } }
