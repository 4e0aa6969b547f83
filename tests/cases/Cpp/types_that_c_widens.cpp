// command: verify
// shows: proved
enum Level { Low, High };
void kernel(char c, bool b, Level level, long *out) {
  auto letter = 'a';
  auto test = c < 3;
  auto either = b ? c : letter;
  letter += 200, test += 5, either += 100;
  out[0] = letter, out[1] = test, out[2] = either;
  out[3] = sizeof('a') + 10 * sizeof(c < 3) + 100 * sizeof(b ? c : c);
  out[4] = (level & 1) - 2;
}
// file: b.cpp
void kernel(char c, bool b, int level, long *out) {
  out[0] = (char)(97 + 200), out[1] = 1, out[2] = (char)((b ? c : 97) + 100);
  out[3] = 111;
  out[4] = (level & 1) - 2;
}
