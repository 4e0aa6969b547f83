// script: Function.insert("#pragma pack(1)\ntypedef struct { char c; int i; } packed;", [tBefore, cFunDef("kernel")])
// expect: refuse
// says: with `#pragma pack
int kernel(int n) { return n; }
