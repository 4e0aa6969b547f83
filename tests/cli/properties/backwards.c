/* Real threads seldom lose a race in so short a loop. Run one by one from the last, they always show a dependence. */
extern int is_backwards;
static int thread, team = 1, active_regions;
void __real_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
int __real_omp_get_thread_num(void), __real_omp_get_num_threads(void), __real_omp_in_parallel(void);

void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
  if (!is_backwards) return __real_GOMP_parallel(body, data, threads, flags);
  int outer_thread = thread, outer_team = team;
  team = threads ? threads : 3;
  active_regions += team > 1;
  for (int turn = team; turn--;) thread = turn, body(data);
  active_regions -= team > 1;
  thread = outer_thread, team = outer_team;
}
int __wrap_omp_get_thread_num(void) { return is_backwards ? thread : __real_omp_get_thread_num(); }
int __wrap_omp_get_num_threads(void) { return is_backwards ? team : __real_omp_get_num_threads(); }
int __wrap_omp_in_parallel(void) { return is_backwards ? active_regions > 0 : __real_omp_in_parallel(); }
