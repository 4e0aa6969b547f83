// script: Loop.swap([cFor("i")])
// expect: refuse
// says: not affine|same iterations
void kernel(int n, const int *restrict length, double *restrict a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < length[i]; j++)
      a[i] += j;
}
