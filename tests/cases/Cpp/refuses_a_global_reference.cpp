// command: optimize
// expect: refuse
// says: `alias`, which has a reference
static float cells[8];
float &alias = cells[3];
void kernel() {
  for (int i = 0; i < 8; i++) cells[i] += alias;
}
