// script: Loop.fold_instrs([cIf()])
// shows: for \(int k = 0; k < 3; k\+\+\)
// shows: // first
void kernel(double *a) {
  // first
  if (a[1] > 0) { double t = a[1]; a[0] = t * t; }
  if (a[2] > 0) { double t = a[2]; a[1] = t * t; }
  if (a[3] > 0) { double t = a[3]; a[2] = t * t; }
}
