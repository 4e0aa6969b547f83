// script: Instr.delete([occFirst, cWriteVar("t")])
// expect: refuse
// says: `t`
void kernel(int *a) {
#pragma omp parallel
  {
    int t = 7;
    t = 1;
#pragma omp master
    t = 5;
#pragma omp atomic
    *a += t;
  }
}
