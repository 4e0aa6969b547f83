// command: optimize
// shows: float\d+ best =
void kernel(int n, int k, const float *points, const float *centres, int *label) {
  for (int i = 0; i < n; i++) {
    float best = 1e30f;
    int nearest = -1;
    for (int c = 0; c < k; c++) {
      float distance = 0;
      for (int f = 0; f < 3; f++) distance += (points[i * 3 + f] - centres[c * 3 + f]) * (points[i * 3 + f] - centres[c * 3 + f]);
      if (distance < best) best = distance, nearest = c;
    }
    label[i] = nearest;
  }
}
