// script: Sequence.intro(2, [cFor("i")], mark="both")
// script: Matrix.local_name([cMark("both")], var="a", into="own")
// shows: (?s)own\[i\] \+= .*own\[j\] \*= 
void kernel(float *a) {
  for (int i = 0; i < 8; i++) a[i] += 1;
  for (int j = 0; j < 8; j++) a[j] *= a[7 - j];
  a[0] = 0;
}
