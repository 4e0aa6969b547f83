// script: Loop.unswitch([cIf()])
// expect: refuse
// says: might meet different copies
void kernel(int mine, int *restrict a) {
  for (int i = 0; i < 64; i++) {
    if (mine) a[i] = 1;
#pragma omp barrier
  }
}
