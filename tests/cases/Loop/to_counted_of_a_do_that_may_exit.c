// script: Loop.to_counted([cWhile()])
// expect: refuse
// says: not known before the loop
void poll(void);
void kernel(int n) {
  do poll(); while (--n);
}
