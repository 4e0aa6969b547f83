// script: Variable.inline([cVarDef("row")])
// shows: a\[[^\]]*i \* m \+ j \+ 1\]
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++) {
    float *row = &a[i * m] + 2 - 1;
    for (int j = 0; j < m; j++) row[j] += *row;
  }
}
