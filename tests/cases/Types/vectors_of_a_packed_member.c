// script: Omp.simd([cFor("j")])
// shows: typedef ot_float4 ot_unaligned_float4 __attribute__\(\(aligned\(1\)\)\)
// shows: \(ot_unaligned_float4 \*\)&p\[i\]\.in\.v
// flags: --vector-bytes 16
#include <stdio.h>
struct inner { float v[8]; };
struct __attribute__((packed)) row { char tag; struct inner in; };
void kernel(int n, struct row *p) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++) p[i].in.v[j] += 2;
}
int main(void) {
  static struct row rows[3];
  kernel(3, rows);
  printf("%g\n", rows[2].in.v[7]);
}
