// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: may overlap
struct V { long n; double d[]; };
void kernel(int n, struct V *x, const double *y) {
  for (int i = 0; i < n; i++) x->d[i] = y[i] + 1;
}
