// command: optimize
// expect: refuse
// says: an enumeration with overloaded operators
enum Flag { Off, On };
int operator|(Flag, Flag) { return 7; }
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = Off | On;
}
