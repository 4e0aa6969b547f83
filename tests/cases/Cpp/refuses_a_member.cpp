// command: optimize
// expect: refuse
// says: it is a member of a class
struct Grid {
  float *cells;
  void kernel(int n) const { for (int i = 0; i < n; i++) cells[i] = 0; }
};
