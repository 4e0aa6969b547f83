// script: Omp.parallel_for([cFor("i")], collapse=2)
// expect: refuse
// says: `columns` is another variable in each thread
int columns;
#pragma omp threadprivate(columns)
void kernel(float (*restrict a)[64]) {
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < columns; j++) a[i][j] = 1;
}
