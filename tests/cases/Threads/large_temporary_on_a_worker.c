// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: a large structure may not fit on the stack of a thread
typedef struct { double v[700000]; } table;
table shared;
static table get(void) { return shared; }
void kernel(int n, double *restrict a) {
  for (int i = 0; i < n; i++) a[i] = get().v[i];
}
