// sizes: n=400 room=10000 best=(n+1)*(room+1) weight=n value=n
/* The table of the best values that fit into each capacity. */
void kernel(int n, int room, int best[n + 1][room + 1], const int weight[n], const int value[n]) {
  for (int i = 1; i <= n; i++)
    for (int w = 0; w <= room; w++) {
      best[i][w] = best[i - 1][w];
      if (weight[i - 1] <= w && best[i - 1][w - weight[i - 1]] + value[i - 1] > best[i][w])
        best[i][w] = best[i - 1][w - weight[i - 1]] + value[i - 1];
    }
}
