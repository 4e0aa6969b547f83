// script: Struct.to_variables([cVarDef("v")])
// expect: refuse
// says: `v.high` could lose its alignment
struct halves { _Alignas(64) char low[32]; char high[32]; };
void fill(char *aligned_bytes);
int kernel(void) {
  struct halves v;
  fill(v.high);
  return v.high[0];
}
