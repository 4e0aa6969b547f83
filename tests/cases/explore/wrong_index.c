// sketch: for i by 4 { for k { ... } }
// expect: refuse
// says: (?s)no `for` loop over `k`.*`i` and `j`
void kernel(int n, float a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = 0;
}
