// script: Specialize.variable("u", 2, [cFunDef("kernel")])
// args: u=2
// args: u=5
long kernel(unsigned u) {
  long t = u - 3;
  return t;
}
