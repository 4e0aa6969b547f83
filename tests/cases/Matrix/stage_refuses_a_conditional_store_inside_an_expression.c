// script: Matrix.stage([cFor("k")], var="c")
// expect: refuse
// says: the copy could touch cells that the code does not
void kernel(int n, int *c, const int *b) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++) (void)(b[k] > 0 && (c[j] = k));
}
