// script: Specialize.variable([cFor("i")], var="n", value=2)
// expect: refuse
// says: `n` is the length of some rows
void kernel(int n, int m, double rows[][n]) {
  n = m;
  for (int i = 0; i < n; i++) rows[1][i] = 0;
}
