// script: Matrix.delocalize("bins", [cFor("i")], into="own")
// script: Specialize.any("omp_get_thread_num()", [nbMulti, cAny])
// script: Omp.parallel_for([cFor("i")])
// shows: (?s)omp parallel for.*own_count\[.*own_range_high\[.*own_sum\[
struct bin { int count, weight; struct { short high; } range; long sum; };
void kernel(int n, const short *restrict a, struct bin *restrict bins) {
  for (int i = 0; i < n; i++) {
    bins[i % 4].count++;
    if (a[i] > bins[i % 4].range.high) bins[i % 4].range.high = a[i];
    bins[i % 4].sum += a[i] * (bins[i % 4].weight & 3);
  }
}
