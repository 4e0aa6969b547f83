// script: Omp.parallel_for([cFor("i")])
// shows: sizeof\(struct ::rule\)
struct rule { float decay; };
void kernel(const struct rule *rule, int n, float *w) {
  for (int i = 0; i < n; i++) w[i] *= rule->decay;
}
