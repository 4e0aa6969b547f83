// script: Instr.accumulate([cFunBody("kernel")])
// expect: refuse
// says: no update directly follows a first value
float kernel(float x) {
  float total = x;
  total += total * x;
  return total;
}
