// command: verify
// expect: refuse
// says: count=
int count = 100;
float values[4096];

void kernel(void) {
  for (int i = 0; i < count; i++) values[i] *= 3;
}
// file: b.c
int count = 100;
float values[4096];

void kernel(void) {
  for (int i = 0; i < count / 4 * 4; i++) values[i] *= 3;
}
