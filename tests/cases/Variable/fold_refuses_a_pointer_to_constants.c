// script: Variable.fold([cVarDef("p")])
// expect: refuse
// says: another type than its initialiser
void kernel(float *a) {
  const float *p = a + 1;
  (a + 1)[0] = p[1];
}
