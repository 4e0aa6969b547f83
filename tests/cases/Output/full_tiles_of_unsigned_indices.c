// script: Loop.tile(8, [cFor("j")], index="bj")
// script: Loop.tile(3, [cFor("i")], index="bi")
// script: Loop.swap([cFor("i")])
// script: Omp.simd([cFor("j")])
// script: Loop.unroll([cFor("i")])
// flags: --vector-bytes 32
// shows: ot_double4
void kernel(unsigned n, unsigned long m, double *a, const double *b) {
  for (unsigned i = 0; i < n; i++)
    for (unsigned long j = 0; j < m; j++) a[i * m + j] += b[j] * (i - 1);
}
