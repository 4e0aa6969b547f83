// script: Omp.parallel_for([cFor("i")])
// script: Omp.simd([cFor("j")])
// shows: (?s)reduction\(\+:total_part\).*omp simd.*reduction\(\+:total_part\)
short kernel(int n, const short (*restrict a)[n]) {
  short total = 7;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) total += a[i][j];
  return total;
}
