// script: Loop.swap([cFor("i")])
// expect: refuse
// says: dependence
double a[9][8];
void kernel(void) {
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) {
      double *row = a[i];
      row[j] = row[j + 1];
    }
}
