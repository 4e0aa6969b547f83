// script: Variable.local_name([cFor("i")], var="hits", into="own")
// shows: if \(own != hits_before\)\s+hits = own
unsigned hits;
void kernel(int n, const int *restrict a) {
  for (int i = 0; i < n; i++)
    if (a[i] < 0) hits++;
}
