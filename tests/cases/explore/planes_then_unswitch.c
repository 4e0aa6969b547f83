// sketch: planes p then unswitch
// shows: pAt\[1\]\[i\]
// shows: if \(falls\) \{
typedef struct { double at[2], speed[2]; } body;
void kernel(int steps, int n, int falls, body *p) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++) {
      body *own = &p[i];
      own->speed[1] = falls ? own->speed[1] - 1 : own->speed[1];
      for (int k = 0; k < 2; k++) own->at[k] += own->speed[k];
    }
}
