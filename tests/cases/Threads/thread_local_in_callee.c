// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `table` is another variable in each thread
static _Thread_local int table[64];
static int *slot(int i) { return table + i; }
void kernel(int **restrict p) {
  for (int i = 0; i < 64; i++) p[i] = slot(i);
}
