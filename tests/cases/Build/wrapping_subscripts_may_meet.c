// script: Omp.parallel_for([cFor("i")])
// flags: --cc 'gcc -fwrapv'
// cflags: -fwrapv
// expect: refuse
// says: writes `a` in more than one iteration
void kernel(int *a) {
  for (int i = 0; i < 100; i++) a[i * 65536 * 65536] = i;
}
