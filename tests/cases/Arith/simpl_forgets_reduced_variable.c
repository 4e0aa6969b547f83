// script: Arith.simpl([cFor("i")])
// shows: s / 8
void kernel(int *out) {
  int s = 9;
#pragma omp parallel for reduction(+ : s)
  for (int i = 0; i < 8; i++) out[i] = s / 8 + 0;
}
