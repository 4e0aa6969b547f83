// script: Loop.tile(4, [cFor("i")])
// flags: --cc clang-19 --cflags -std=gnu89
// cc: clang-19
// expect: refuse
// says: needs C99 or later
void kernel(int n, int *a) {
  int i;
  for (i = 0; i < n; i++) a[i] += 1;
}
