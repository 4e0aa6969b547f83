// script: Loop.slide([cFor("i")], size=3, step=2)
// expect: refuse
// says: the effects of `printf`
#include <stdio.h>
void kernel(int n) {
  for (int i = 0; i < n; i++) printf("%d\n", i);
}
