// script: Arith.simpl([cFunDef("kernel")])
// flags: --cc 'gcc -funsigned-bitfields'
// cflags: -funsigned-bitfields
// shows: > 32767
#include <stdio.h>
struct sample { short level : 16; };
int kernel(struct sample *s, int x) { return (s->level > 32767 ? 1 : 2) * (int)(x + 0); }
int main(void) {
  struct sample s = {40000};
  printf("%d\n", kernel(&s, 3));
}
