/* Real threads seldom lose a race in so short a loop. Run one by one from the last, they always show a dependence. */
extern int is_backwards;
static int thread, team = 1;
void __real_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
int __real_omp_get_thread_num(void), __real_omp_get_num_threads(void);

void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
  if (!is_backwards) return __real_GOMP_parallel(body, data, threads, flags);
  int outer_thread = thread, outer_team = team;
  team = threads ? threads : 3;
  for (int turn = team; turn--;) thread = turn, body(data);
  thread = outer_thread, team = outer_team;
}
int __wrap_omp_get_thread_num(void) { return is_backwards ? thread : __real_omp_get_thread_num(); }
int __wrap_omp_get_num_threads(void) { return is_backwards ? team : __real_omp_get_num_threads(); }
