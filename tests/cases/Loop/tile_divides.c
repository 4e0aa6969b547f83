// script: Loop.tile(8, [cFor("i")], bound=TileDivides)
// lacks: min
#define N 64
void kernel(double *a) {
  for (int i = 0; i < N; i++)
    a[i] += i;
}
