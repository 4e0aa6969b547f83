// script: Function.insert("struct box { int x; };", [tBefore, cFunDef("kernel")])
// expect: refuse
// says: `box` is taken
int kernel(void) {
  struct box *p = 0;
  struct box { char c; };
  return sizeof *p;
}
