// script: Matrix.stack_copy([cFor("i")], var="a", copy_var="s", copy_dims=1)
// expect: refuse
// says: `copy_dims` is 1
void kernel(float a[4][8]) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 8; j++) a[i][j] += 1;
}
