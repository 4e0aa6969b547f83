// script: Variable.inline([nbMulti, cVarDefs(["low", "half", "wide", "N"])])
// lacks: low|half|wide|static
static const int N = 4;
void kernel(unsigned char k, double *a) {
  unsigned char low = k + 200;
  double half = k;
  long wide = 100000;
  float t[N];
  t[0] = sizeof(low);
  a[0] = low + half / 2 + wide * wide + t[0] + N;
}
