// script: Omp.simd([cFor("j")])
// lacks: int4
// flags: --vector-bytes 16
#include <stdio.h>
struct __attribute__((scalar_storage_order("big-endian"))) packet { int v[8]; };
void kernel(struct packet *p) {
  for (int j = 0; j < 8; j++) p->v[j] += 200;
}
int main(void) {
  static struct packet p;
  kernel(&p);
  kernel(&p);
  printf("%d\n", p.v[7]);
}
