// script: Loop.swap([cFor("j")])
// shows: ot_apart\(\w+, 0
// lacks: ot_apart\(\w+, 0[\s\S]*ot_apart\(\w+, 0
void kernel(int w, int h, float out[w][h], const float in[w][h]) {
  for (int j = 0; j < h; j++)
    for (int i = w - 1; i >= 0; i--) out[i][j] = in[i][j] + 1;
}
