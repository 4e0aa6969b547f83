// script: Loop.unroll([cFor("i")])
// expect: refuse
// says: must stay a loop
void kernel(int *a) {
#pragma omp parallel for
  for (int i = 0; i < 2; i++) a[i] = 1;
}
