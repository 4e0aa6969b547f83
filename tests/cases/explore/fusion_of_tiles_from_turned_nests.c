// sketch: for j by 3 { for i { for j { a = _; } } for j { for i { b = _; } } }
void kernel(int n, float a[restrict][n], float b[restrict][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) a[i][j] = i + j;
  for (int j = 2; j < n; j++)
    for (int i = 0; i < n; i++) b[i][j] = a[i][j - 1];
}
