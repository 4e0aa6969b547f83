// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: a cast to a type that the tool cannot follow
enum __attribute__((packed)) small { LAST = 200 };
int kernel(const enum small *a) {
  enum small t = a[0] * a[1];
  return t;
}
