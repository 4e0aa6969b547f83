// script: Variable.bind_syntactic([nbMulti, cArrayRead("a")], dest=[tFirst, cFunBody("kernel")])
// expect: refuse
// says: may change
float kernel(float *a) {
  a[0] = a[0] + 1;
  return a[0];
}
