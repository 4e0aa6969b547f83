// script: Omp.parallel_for([cFor("i")])
// shows: if \(hits_after != hits_before\)\s+hits = hits_after
int hits;
void kernel(int n, const short *restrict a) {
  for (int i = 0; i < n; i++)
    if (a[i] < 0) hits++;
}
