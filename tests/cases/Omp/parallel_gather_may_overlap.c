// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: may overlap
// says: restrict
void kernel(int n, const int *column, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = x[column[i]];
}
