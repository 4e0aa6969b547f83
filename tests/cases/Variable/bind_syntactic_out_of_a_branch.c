// script: Variable.bind_syntactic([nbMulti, cArrayRead("a")], dest=[tFirst, cFunBody("kernel")])
// expect: refuse
// says: may trap
float kernel(int n, const float *a) { return n > 0 ? a[0] : 0; }
