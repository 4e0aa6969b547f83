// script: Loop.tile(4, [cFor("j")], index="bj")
// script: Loop.tile(4, [cFor("i")], index="bi")
// script: Loop.reorder([cFor("bi")], order=["bi", "bj", "i", "j"])
// shows: (?s)for \(long bi.*for \(long bj.*for \(size_t i
#include <stdio.h>
#include <stddef.h>

void kernel(size_t m, const int *restrict first, double (*restrict c)[8]) {
  for (size_t i = m + 1; i >= 2; i -= 2)
    for (size_t j = first[0]; j < 8; j++) c[i][j] += i + j;
}

int main(void) {
  static double c[24][8];
  for (size_t m = 0; m < 22; m += 3) kernel(m, (int[]){m % 9}, c);
  for (int at = 0; at < 24 * 8; at++) printf("%g\n", c[at / 8][at % 8]);
}
