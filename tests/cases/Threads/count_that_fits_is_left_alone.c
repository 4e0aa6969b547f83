// script: Omp.parallel_for([cFor("i")])
// script: Omp.simd([cFor("j")])
// shows: (?s)for \(int i = 0; i < n; i\+\+\).*for \(int j = i \+ 1; j < n; j\+\+\)
// lacks: if \(0 <|long
void kernel(int n, float (*restrict a)[n]) {
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) a[i][j] += 1;
}
