// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: a cast to `half` may not convert the value as the store does
typedef _Float16 half;
void kernel(half *a) {
  half t = a[0] * a[1];
  a[2] = t - a[3];
}
