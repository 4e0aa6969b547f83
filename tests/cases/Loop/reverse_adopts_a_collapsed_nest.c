// script: Loop.reverse([cFor("j")])
// shows: collapse\(2\)
// shows: j--
void kernel(int k, int *a) {
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 4; j++) a[i * 4 + j] = k;
}
