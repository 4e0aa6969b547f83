// script: Matrix.memcpy([cFor("j")])
// script: Omp.parallel_for([cFor("i")])
// shows: (?s)omp parallel for.*memcpy\(
#include <string.h>
void kernel(int m, int n, float *to, const float *from) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) to[i * n + j] = from[(m - 1 - i) * n + j];
}
