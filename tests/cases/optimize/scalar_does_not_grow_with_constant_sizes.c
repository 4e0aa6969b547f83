// command: optimize
// shows: float\d* distance
// lacks: (distance|best|nearest)_memory
// args: points=24000 centres=4096 label=3000
void kernel(const float *points, const float *centres, int *label) {
  for (int i = 0; i < 3000; i++) {
    float best = 1e30f;
    int nearest = -1;
    for (int c = 0; c < 512; c++) {
      float distance = 0;
      for (int f = 0; f < 8; f++) {
        float e = points[i * 8 + f] - centres[c * 8 + f];
        distance += e * e;
      }
      if (distance < best) {
        best = distance;
        nearest = c;
      }
    }
    label[i] = nearest;
  }
}
