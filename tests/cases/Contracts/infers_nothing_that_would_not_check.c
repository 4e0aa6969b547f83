// command: check
// flags: --infer
// shows: scatter: .*\n  no contract is inferred: no formula bounds the cells of `a`\n    line 10:
// shows: opaque: .*\n  no contract is inferred: .*the call to `elsewhere`
// shows: unbounded: .*\n  no contract is inferred: .*out of bounds
// lacks: __reads|__writes|__modifies
void elsewhere(float *);
void scatter(int n, const int *at, float *a) {
  for (int i = 0; i < n; i++)
    a[at[i]] = 0;
}
void opaque(float *a) { elsewhere(a); }
float unbounded(int n) {
  float own[8] = {0};
  return own[n];
}
