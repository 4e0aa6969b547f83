/* Stands before a source that is profiled. It needs no header and no library but C's, and its copies merge when linked.
   Each thread has a tree of the probes that it has entered, and adds each stretch of time to the node that it is in. */
#define OPTITRUST_SHARED __attribute__((__weak__, __noinline__, __visibility__("default")))
#define OPTITRUST_NODES 4096
#define OPTITRUST_CELLS (1L << 20)
#define OPTITRUST_LONG_STRETCH 500000
#define OPTITRUST_UNKNOWN (-__LONG_MAX__ - 1)
struct optitrust_node { long ot_site, ot_parent, ot_child, ot_sibling, ot_ticks, ot_idle, ot_calls, ot_due; };
/* A sample is its site, its weight, its ticks (negative while it runs), the number of its values, and those. */
struct optitrust_thread {
  long ot_last, ot_current, ot_count, ot_used, ot_slowdown, ot_start, ot_start_time, ot_idle;
  unsigned long ot_random;
  struct optitrust_thread *ot_next;
  struct optitrust_node ot_nodes[OPTITRUST_NODES];
  long ot_samples[OPTITRUST_CELLS];
};
struct optitrust_frame { long ot_outer, ot_own, *ot_sample; };
struct optitrust_time { long ot_seconds, ot_nanoseconds; };
extern int optitrust_clock_gettime(int, struct optitrust_time *) __asm__("clock_gettime");
extern int optitrust_access(const volatile void *, int) __asm__("access");
extern int *optitrust_errno(void) __asm__("__errno_location");
extern char *optitrust_getenv(const char *) __asm__("getenv");
extern void *optitrust_calloc(unsigned long, unsigned long) __asm__("calloc");
extern void *optitrust_fopen(const char *, const char *) __asm__("fopen");
extern int optitrust_setvbuf(void *, char *, int, unsigned long) __asm__("setvbuf");
extern int optitrust_fprintf(void *, const char *, ...) __asm__("fprintf");
extern int optitrust_fclose(void *) __asm__("fclose");
__attribute__((__weak__, __visibility__("default"))) struct optitrust_thread *optitrust_threads;
__extension__ __attribute__((__weak__, __visibility__("default"))) __thread struct optitrust_thread *optitrust_self;

enum { optitrust_monotonic = 1, optitrust_thread_time = 3 };
static long optitrust_nanoseconds(int ot_clock) {
  struct optitrust_time ot_time;
  optitrust_clock_gettime(ot_clock, &ot_time);
  return ot_time.ot_seconds * 1000000000L + ot_time.ot_nanoseconds;
}

static long optitrust_ticks(void) {
#ifdef __x86_64__
  return (long)__builtin_ia32_rdtsc();
#else
  return optitrust_nanoseconds(optitrust_monotonic);
#endif
}

/* Grows by the nanoseconds for which the thread waits, or others have its core. */
static long optitrust_idle(void) {
  return optitrust_nanoseconds(optitrust_monotonic) - optitrust_nanoseconds(optitrust_thread_time);
}

static struct optitrust_thread *optitrust_begin(void) {
  struct optitrust_thread *ot_self = (struct optitrust_thread *)optitrust_calloc(1, sizeof *ot_self);
  const char *ot_slowdown = optitrust_getenv("OPTITRUST_SLOWDOWN");
  if (!ot_self) __builtin_trap();
  ot_self->ot_count = 1;
  ot_self->ot_random = 88172645463325252UL;
  ot_self->ot_slowdown = ot_slowdown ? *ot_slowdown - '1' : 0;
  ot_self->ot_start_time = optitrust_nanoseconds(optitrust_monotonic);
  ot_self->ot_idle = optitrust_idle();
  ot_self->ot_start = ot_self->ot_last = optitrust_ticks();
  ot_self->ot_next = __atomic_exchange_n(&optitrust_threads, ot_self, __ATOMIC_ACQ_REL);
  return optitrust_self = ot_self;
}

/* Ends a stretch. A slowed run then waits, so that whatever the program prints about time changes. */
static void optitrust_charge(struct optitrust_thread *ot_self) {
  long ot_now = optitrust_ticks(), ot_spent = ot_now - ot_self->ot_last;
  ot_self->ot_nodes[ot_self->ot_current].ot_ticks += ot_spent;
  if (ot_spent > OPTITRUST_LONG_STRETCH) {
    long ot_idle = optitrust_idle();
    ot_self->ot_nodes[ot_self->ot_current].ot_idle += ot_idle - ot_self->ot_idle;
    ot_self->ot_idle = ot_idle;
  }
  if (ot_self->ot_slowdown > 0) {
    long ot_end = ot_now + ot_self->ot_slowdown * ot_spent;
    while ((ot_now = optitrust_ticks()) < ot_end) {}
  }
  ot_self->ot_last = ot_now;
}

/* The node of a site under another. Recursion goes back to the node that it has come through. */
static long optitrust_node(struct optitrust_thread *ot_self, long ot_parent, long ot_site) {
  struct optitrust_node *ot_nodes = ot_self->ot_nodes;
  long ot_at;
  for (ot_at = ot_nodes[ot_parent].ot_child; ot_at; ot_at = ot_nodes[ot_at].ot_sibling)
    if (ot_nodes[ot_at].ot_site == ot_site) return ot_at;
  for (ot_at = ot_parent; ot_at; ot_at = ot_nodes[ot_at].ot_parent)
    if (ot_nodes[ot_at].ot_site == ot_site) return ot_at;
  if (ot_self->ot_count == OPTITRUST_NODES) return ot_parent;
  ot_at = ot_self->ot_count++;
  ot_nodes[ot_at].ot_site = ot_site;
  ot_nodes[ot_at].ot_parent = ot_parent;
  ot_nodes[ot_at].ot_sibling = ot_nodes[ot_parent].ot_child;
  return ot_nodes[ot_parent].ot_child = ot_at;
}

/* The first calls are all sampled, and later ones at random gaps that grow. */
static long *optitrust_sample(struct optitrust_thread *ot_self, struct optitrust_node *ot_node, long ot_values) {
  long ot_at, ot_gap = ot_node->ot_calls / 32, *ot_sample = ot_self->ot_samples + ot_self->ot_used;
  if (ot_self->ot_used + 4 + ot_values > OPTITRUST_CELLS) return 0;
  ot_self->ot_random = ot_self->ot_random * 6364136223846793005UL + 1442695040888963407UL;
  ot_node->ot_due = ot_node->ot_calls + 1 + (long)(ot_self->ot_random >> 33) % (2 * ot_gap + 1);
  ot_self->ot_used += 4 + ot_values;
  ot_sample[0] = ot_node->ot_site;
  ot_sample[1] = 1 + ot_gap;
  ot_sample[2] = -ot_self->ot_last;
  ot_sample[3] = ot_values;
  for (ot_at = 0; ot_at < ot_values; ot_at++) ot_sample[4 + ot_at] = OPTITRUST_UNKNOWN;
  return ot_sample;
}

OPTITRUST_SHARED int optitrust_enter(struct optitrust_frame *ot_frame, long ot_site, long ot_values) {
  struct optitrust_thread *ot_self = optitrust_self ? optitrust_self : optitrust_begin();
  struct optitrust_node *ot_node;
  optitrust_charge(ot_self);
  ot_frame->ot_outer = ot_self->ot_current;
  ot_frame->ot_own = ot_self->ot_current = optitrust_node(ot_self, ot_self->ot_current, ot_site);
  ot_node = ot_self->ot_nodes + ot_self->ot_current;
  ot_frame->ot_sample = ++ot_node->ot_calls >= ot_node->ot_due ? optitrust_sample(ot_self, ot_node, ot_values) : 0;
  return ot_frame->ot_sample != 0;
}

/* The function has come to another of its nests. */
OPTITRUST_SHARED int optitrust_lap(struct optitrust_frame *ot_frame, long ot_site) {
  struct optitrust_thread *ot_self = optitrust_self;
  optitrust_charge(ot_self);
  ot_self->ot_current = optitrust_node(ot_self, ot_frame->ot_own, ot_site);
  return (int)(++ot_self->ot_nodes[ot_self->ot_current].ot_calls & 1);
}

OPTITRUST_SHARED void optitrust_leave(struct optitrust_frame *ot_frame) {
  struct optitrust_thread *ot_self = optitrust_self;
  optitrust_charge(ot_self);
  ot_self->ot_current = ot_frame->ot_outer;
  if (ot_frame->ot_sample) ot_frame->ot_sample[2] += ot_self->ot_last;
}

OPTITRUST_SHARED long optitrust_note(struct optitrust_frame *ot_frame, long ot_number, long ot_value) {
  if (ot_frame->ot_sample) ot_frame->ot_sample[4 + ot_number] = ot_value;
  return ot_value;
}

/* The function may never read a size that a probe does. The system answers EFAULT, 14, for a name that it cannot read. */
OPTITRUST_SHARED int optitrust_is_readable(const volatile void *ot_cell) {
  int ot_errno = *optitrust_errno(), ot_is_readable;
  ot_is_readable = (unsigned long)ot_cell >= 4096 && (optitrust_access(ot_cell, 0) == 0 || *optitrust_errno() != 14);
  *optitrust_errno() = ot_errno;
  return ot_is_readable;
}

/* The sizes are read, which is no part of the call's time. */
OPTITRUST_SHARED int optitrust_resume(struct optitrust_frame *ot_frame) {
  optitrust_self->ot_last = optitrust_ticks();
  ot_frame->ot_sample[2] = -optitrust_self->ot_last;
  return 1;
}

static void optitrust_write(void *ot_file, struct optitrust_thread *ot_own, long ot_now, long ot_time, long ot_cost) {
  long ot_at, ot_value;
  optitrust_fprintf(ot_file, "thread %ld %ld %ld\n", ot_now - ot_own->ot_start, ot_time - ot_own->ot_start_time, ot_cost);
  for (ot_at = 1; ot_at < ot_own->ot_count; ot_at++) {
    struct optitrust_node *ot_node = ot_own->ot_nodes + ot_at;
    optitrust_fprintf(ot_file, "node %ld %ld %ld %ld %ld\n", ot_node->ot_site, ot_node->ot_parent, ot_node->ot_ticks,
                      ot_node->ot_idle, ot_node->ot_calls);
  }
  for (ot_at = 0; ot_at < ot_own->ot_used; ot_at += 4 + ot_own->ot_samples[ot_at + 3]) {
    long *ot_sample = ot_own->ot_samples + ot_at;
    optitrust_fprintf(ot_file, "sample %ld %ld %ld", ot_sample[0], ot_sample[1], ot_sample[2] + (ot_sample[2] < 0) * ot_now);
    for (ot_value = 0; ot_value < ot_sample[3]; ot_value++) optitrust_fprintf(ot_file, " %ld", ot_sample[4 + ot_value]);
    optitrust_fprintf(ot_file, "\n");
  }
}

/* The first copy to run takes the threads. Its one large write does not mix with those of other processes. */
__attribute__((__destructor__)) static void optitrust_end(void) {
  struct optitrust_thread *ot_own = __atomic_exchange_n(&optitrust_threads, 0, __ATOMIC_ACQ_REL);
  const char *ot_path = optitrust_getenv("OPTITRUST_PROFILE");
  void *ot_file = ot_own && ot_path ? optitrust_fopen(ot_path, "a") : 0;
  long ot_now, ot_time, ot_cost, ot_turn;
  if (!ot_file) return;
  if (optitrust_self) optitrust_charge(optitrust_self);
  ot_now = optitrust_ticks();
  for (ot_turn = 0; ot_turn < 64; ot_turn++) ot_cost = optitrust_ticks() - ot_now;
  ot_time = optitrust_nanoseconds(optitrust_monotonic);
  optitrust_setvbuf(ot_file, (char *)optitrust_calloc(1, 1L << 24), 0, 1L << 24);
  for (; ot_own; ot_own = ot_own->ot_next) optitrust_write(ot_file, ot_own, ot_now, ot_time, ot_cost / 64);
  optitrust_fclose(ot_file);
}
