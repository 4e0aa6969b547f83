// script: Instr.accumulate([cFunBody("kernel")])
// expect: refuse
float kernel(float x) {
  float total = x;
  total += total * x;
  return total;
}
