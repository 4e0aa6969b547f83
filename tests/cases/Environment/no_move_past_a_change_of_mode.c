// script: Instr.move([cVarDef("low")], dest=[tBefore, cVarDef("high")])
// expect: refuse
// says: may move operations past a use of them
#include <fenv.h>
double kernel(double a, double b) {
  const double high = a / b;
  fesetround(FE_DOWNWARD);
  const double low = b / a;
  return high - low;
}
