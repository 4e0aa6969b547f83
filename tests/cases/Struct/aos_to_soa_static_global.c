// script: Struct.aos_to_soa([cVarDef("table")])
// shows: static double tableX\[4\];
#include <stdio.h>
typedef struct { double x, y; } vect;
static vect table[4];
static void set(int i) { table[i].y = i; }
int main(void) {
  for (unsigned i = 0; i < sizeof table / sizeof table[0]; i++) set(i);
  printf("%g %g\n", table[3].x, table[3].y);
}
