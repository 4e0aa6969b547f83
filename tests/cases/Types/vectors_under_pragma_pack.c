// script: Omp.simd([nbMulti, cFor("j")])
// shows: \(ot_unaligned_float4 \*\)&p->v
// shows: \(ot_float4 \*\)&q->v
// flags: --vector-bytes 16
#include <stdio.h>
#pragma pack(push, 1)
struct tight { char tag; float v[8]; };
#pragma pack(pop)
struct roomy { char tag; float v[8]; };
void kernel(struct tight *p, struct roomy *q) {
  for (int j = 0; j < 8; j++) p->v[j] += 2;
  for (int j = 0; j < 8; j++) q->v[j] += 2;
}
int main(void) {
  static _Alignas(4) struct tight p;
  static struct roomy q;
  kernel(&p, &q);
  printf("%g %g\n", p.v[7], q.v[7]);
}
