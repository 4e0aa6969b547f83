// script: Loop.split_range([cFor("j")], cut=4)
// expect: refuse
// says: omp for collapse
void kernel(int (*a)[8]) {
#pragma omp for collapse(2)
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) a[i][j] = i;
}
