// script: Omp.parallel_for([cFor("i")])
// shows: (?s)__requires\("n > 0"\);\s+if \(.*else
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __requires("n > 0");
  for (int i = 0; i < n; i++) a[i] = b[i];
}
