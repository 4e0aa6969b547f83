// script: Loop.swap([cFor("i")])
static int at(int row, int column, int width) { return row * width + column; }
static void put(double *cells, int position, double value) { cells[position] = value; }
void kernel(int n, int m, double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      put(a, at(i, j, m), b[at(j, i, n)]);
}
