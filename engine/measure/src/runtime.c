/* Calls one function on seeded data, as a plan says, and writes a snapshot of all that it could reach.
 *
 * Every pointer gets a buffer: a long range of addresses with no pages. A probe fills pages as the function touches
 * them, which yields its footprint. Other runs repeat the probe's growth beforehand, and fail outside it.
 * Plans and snapshots are 64-bit words, in the order of plan.rs and snapshot.rs. The tables come from glue.rs. */
#define _GNU_SOURCE
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PROBE, REPEAT, TIME };
enum { RETURNED, OUTSIDE, TOO_LARGE };
enum { BOOLEAN, SIGNED, UNSIGNED, FLOAT, POINTER, RECORD, OPAQUE };
enum { RANDOM, KEEP, INTEGER, REAL, ALIAS };
enum { NO_EXTREMES, EXTREME_INTEGERS, ZEROS, EXTREME_REALS };
enum { NEAREST, UP, DOWN };
enum { OBJECT, MEMBER, SKIP, FOLLOW, STORE };
enum { MAX_DEPTH = 4, MAX_BUFFERS = 1 << 20, MAX_GROWTHS = 1 << 22, MAX_SAMPLES = 1000 };

/* A pointer's `first` is its target type; a record's members are `count` from `first`. */
struct type { long kind, size, first, count; };
struct member { long type, offset, size; };
struct object { long type, address, size; };
extern const long optitrust_counts[3];
extern const struct type optitrust_types[];
extern const struct member optitrust_members[];
extern const unsigned char *const optitrust_masks[];
extern struct object optitrust_objects[];
void optitrust_locate(void);
void optitrust_call(void);

static struct {
  long mode, seed, int_low, int_span;
  double float_low, float_span;
  long memory, margin, seconds, burst, growths, extremes, direction;
} plan;
static struct setting { long how, integer; double real; long shift, length; } *settings;

/* A buffer's pages are those from `low` to `high`, counted in bytes from `cells`. Objects are owners below zero. */
static struct buffer { long owner, offset, type, low, high; char *cells, *start, *end; long seed, depth; } *buffers;
static struct growth { long buffer, low, high; } *growths;
static long buffer_count, growth_count, page, memory_used, filling_time, samples[MAX_SAMPLES], sample_count;
static char *arena, *arena_free, *arena_end;
static struct sigaction previous_handler;
static FILE *snapshot;

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

static void *reserve(long bytes, int protection) {
  void *start = mmap(0, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start == MAP_FAILED ? 0 : start;
}

static void put(long word) { fwrite(&word, sizeof word, 1, snapshot); }

static void put_bytes(const void *bytes, long size) {
  put(size);
  fwrite(bytes, 1, size, snapshot);
}

static void finish(long status, long buffer, long offset) {
  long with_data = status == RETURNED && plan.mode != TIME;
  put(status), put(buffer), put(offset), put((long)arena), put(arena_end - arena), put(memory_used);
  put_bytes(samples, sample_count * sizeof *samples);
  put_bytes(optitrust_types, optitrust_counts[0] * sizeof(struct type));
  put_bytes(optitrust_members, optitrust_counts[1] * sizeof(struct member));
  for (long m = 0; m < optitrust_counts[1]; m++)
    put_bytes(optitrust_masks[m] ? optitrust_masks[m] : (void *)"", optitrust_masks[m] ? optitrust_members[m].size : 0);
  put_bytes(growths, growth_count * sizeof *growths);
  for (long o = 0; o < optitrust_counts[2]; o++)
    put_bytes((void *)optitrust_objects[o].address, with_data * optitrust_objects[o].size);
  put(buffer_count);
  for (struct buffer *b = buffers; b < buffers + buffer_count; b++) {
    put(b->owner), put(b->offset), put(b->type), put(b->low), put(b->high);
    put_bytes(b->cells + b->low, with_data * (b->high - b->low));
  }
  if (status == RETURNED) fflush(stdout);
  _exit(fclose(snapshot) != 0);
}

static unsigned long mix(unsigned long seed, long offset) {
  unsigned long x = seed + (offset + 1) * 0x9e3779b97f4a7c15UL;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9UL;
  x = (x ^ x >> 27) * 0x94d049bb133111ebUL;
  return x ^ x >> 31;
}

/* The part of an object or buffer that is being filled. A value depends on its seed and its offset alone. */
struct area { char *cells; long low, high, owner, seed, depth; };

/* Null at the end of a linked structure. Rows are many, so only pointers near the start get gigabytes. */
static char *new_buffer(const struct area *area, long offset, long type) {
  long size = offset >= 0 && offset < 64 && arena_free - arena < (arena_end - arena) / 2 ? 1L << 33 : 1L << 23;
  if (size > (arena_end - arena) / 64) size = (arena_end - arena) / 64;
  if (area->depth == MAX_DEPTH || buffer_count == MAX_BUFFERS || size > arena_end - arena_free) return 0;
  char *cells = arena_free + size / 8 + (area->owner < 0 ? settings[~area->owner].shift : 0);
  buffers[buffer_count++] = (struct buffer){
      area->owner, offset, type, 0, 0, cells, arena_free, arena_free + size, mix(area->seed, offset), area->depth + 1};
  arena_free += size;
  return cells;
}

static void store(const struct area *area, long offset, const struct type *type, long integer, double real) {
  union { char c; short s; int i; long l; __int128 q; float f; double d; long double e; char bytes[16]; } value = {.q = 0};
  long size = type->size;
  if (type->kind == FLOAT && size == 4) value.f = real;
  else if (type->kind == FLOAT && size == 8) value.d = real;
  else if (type->kind == FLOAT) value.e = real;
  else value.q = integer;
  long from = offset < area->low ? area->low : offset, to = offset + size > area->high ? area->high : offset + size;
  memcpy(area->cells + from, value.bytes + (from - offset), to - from);
}

static long extreme_integer(const struct type *type, unsigned long random) {
  long greatest = type->kind == UNSIGNED ? -1 : (long)(-1UL >> (type->size < 8 ? 65 - 8 * type->size : 1));
  return random & 1 ? greatest : ~greatest;
}

static double extreme_real(const struct type *type, unsigned long random) {
  int is_float = type->size == 4;
  double values[] = {NAN, INFINITY, is_float ? FLT_MAX : DBL_MAX, is_float ? FLT_MIN : DBL_MIN};
  double value = plan.extremes == ZEROS ? 0 : values[random >> 1 & 3];
  return random & 1 ? -value : value;
}

/* Fills the cells of one type that lie from `start` to `end`, as far as they are in the area. */
static void fill(const struct area *area, long type_number, long start, long end) {
  const struct type *type = &optitrust_types[type_number];
  if (type->kind == OPAQUE || type->size == 0) return;
  if (start < area->low) start += (area->low - start) / type->size * type->size;
  for (long offset = start; offset < end && offset < area->high; offset += type->size) {
    unsigned long random = mix(area->seed, offset);
    long integer = plan.int_low + (long)(random % plan.int_span);
    if (type->kind == RECORD) {
      for (const struct member *m = optitrust_members + type->first; m < optitrust_members + type->first + type->count; m++) {
        const unsigned char *mask = optitrust_masks[m - optitrust_members];
        if (!mask) fill(area, m->type, offset + m->offset, offset + m->offset + m->size);
        for (long at = offset; mask && at < offset + m->size; at++)
          if (at >= area->low && at < area->high) area->cells[at] |= mask[at - offset] & mix(area->seed, at);
      }
      continue;
    }
    if (type->kind == BOOLEAN) integer = random & 1;
    if (type->kind == UNSIGNED && plan.int_low < 0) integer -= plan.int_low;
    double real = plan.float_low + plan.float_span * ((long)(random >> 11) * 0x1p-53);
    if (plan.extremes && (random >> 4 & 7) < (plan.extremes == EXTREME_REALS ? 1 : 4)) {
      if (plan.extremes != EXTREME_INTEGERS) real = extreme_real(type, random >> 8);
      else if (type->kind != BOOLEAN) integer = extreme_integer(type, random >> 8);
    }
    if (type->kind == POINTER) integer = (long)new_buffer(area, offset, type->first);
    if (offset + type->size > area->low) store(area, offset, type, integer, real);
  }
}

static void add_pages(struct buffer *b, long low, long high) {
  struct area area = {b->cells, low, high, b - buffers, b->seed, b->depth};
  long size = optitrust_types[b->type].size;
  memory_used += high - low;
  if (memory_used > plan.memory || mprotect(b->cells + low, high - low, PROT_READ | PROT_WRITE))
    finish(TOO_LARGE, b - buffers, high);
  if (size) fill(&area, b->type, low - (low % size + size) % size, high);
}

/* Gives a buffer whole pages from `low` to `high`, and keeps them in one piece that holds its first cell. */
static void grow(struct buffer *b, long low, long high) {
  long shift = (long)b->cells % page;
  if (low > 0) low = 0;
  if (high < 1) high = 1;
  low -= ((low + shift) % page + page) % page;
  high += (page - (high + shift) % page) % page;
  if (b->cells + low < b->start || b->cells + high > b->end || growth_count == MAX_GROWTHS)
    finish(TOO_LARGE, b - buffers, high);
  growths[growth_count++] = (struct growth){b - buffers, low, high};
  if (b->low == b->high) b->low = b->high = low;
  if (low < b->low) add_pages(b, low, b->low), b->low = low;
  if (high > b->high) add_pages(b, b->high, high), b->high = high;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
  static char busy;
  char *address = info->si_addr;
  (void)context;
  if (address < arena || address >= arena_free) {
    sigaction(signal, &previous_handler, 0);
    if (info->si_code <= 0) raise(signal);
    return;
  }
  while (__atomic_test_and_set(&busy, __ATOMIC_ACQUIRE)) {}
  long start = now(), first = 0, last = buffer_count - 1;
  while (first < last) {
    long middle = (first + last) / 2;
    if (address < buffers[middle].end) last = middle;
    else first = middle + 1;
  }
  struct buffer *b = &buffers[first];
  long offset = address - b->cells;
  if (plan.mode != PROBE || (b->owner < 0 && settings[~b->owner].length >= 0)) finish(OUTSIDE, first, offset);
  grow(b, offset, offset + 1);
  filling_time += now() - start;
  __atomic_clear(&busy, __ATOMIC_RELEASE);
}

static void set_objects(void) {
  optitrust_locate();
  for (long o = 0; o < optitrust_counts[2]; o++) {
    struct object *object = &optitrust_objects[o];
    struct setting *setting = &settings[o];
    struct area area = {(char *)object->address, 0, object->size, ~o, mix(plan.seed, o), 0};
    if (setting->how == RANDOM) fill(&area, object->type, 0, object->size);
    if (setting->how == INTEGER || setting->how == REAL)
      store(&area, 0, &optitrust_types[object->type], setting->integer, setting->real);
    if (setting->how == ALIAS) {
      char *other = *(char **)optitrust_objects[setting->integer].address;
      *(char **)object->address = other + setting->shift * optitrust_types[optitrust_types[object->type].first].size;
    }
  }
  for (long b = 0, count = buffer_count; plan.mode == PROBE && b < count; b++)
    if (settings[~buffers[b].owner].length > 0)
      grow(&buffers[b], 0, settings[~buffers[b].owner].length * optitrust_types[buffers[b].type].size);
}

/* The rest of the plan gives single fields and cells their values. */
static void set_cells(FILE *file) {
  char *place = 0;
  for (struct { long kind, number, integer; double real; } step; fread(&step, sizeof step, 1, file);) {
    if (step.kind == OBJECT) place = (char *)optitrust_objects[step.number].address;
    if (step.kind == MEMBER) place += optitrust_members[step.number].offset;
    if (step.kind == SKIP) place += step.integer * optitrust_types[step.number].size;
    if (step.kind == FOLLOW) memcpy(&place, place, sizeof place);
    if (step.kind == STORE) {
      const struct type *type = &optitrust_types[step.number];
      store(&(struct area){place, 0, type->size}, 0, type, step.integer, step.real);
    }
  }
  filling_time = 0;
}

static void timed_call(void) {
  long start = now();
  optitrust_call();
  samples[sample_count++] = now() - start - filling_time;
}

/* Times calls for one burst. Each finds the data that the first found. */
static void time_calls(void) {
  long count = optitrust_counts[2] + buffer_count, changed = 0;
  struct saved { char *place, *copy; long size; } *saved = malloc(count * sizeof *saved + 1);
  for (long s = 0; s < count; s++) {
    struct buffer *b = s < buffer_count ? &buffers[s] : 0;
    saved[s].place = b ? b->cells + b->low : (char *)optitrust_objects[s - buffer_count].address;
    saved[s].size = b ? b->high - b->low : optitrust_objects[s - buffer_count].size;
    if (!(saved[s].copy = malloc(saved[s].size + 1))) finish(TOO_LARGE, 0, 0);
    memcpy(saved[s].copy, saved[s].place, saved[s].size);
  }
  long end = now() + plan.burst;
  timed_call();
  for (long s = 0; s < count; s++)
    if (memcmp(saved[s].place, saved[s].copy, saved[s].size)) saved[changed++] = saved[s];
  while (now() < end && sample_count < MAX_SAMPLES) {
    for (long s = 0; s < changed; s++) memcpy(saved[s].place, saved[s].copy, saved[s].size);
    timed_call();
  }
}

int main(int argc, char **argv) {
  FILE *file = argc == 3 ? fopen(argv[1], "rb") : 0;
  size_t object_count = optitrust_counts[2];
  settings = malloc(object_count * sizeof *settings + 1);
  buffers = reserve(MAX_BUFFERS * sizeof *buffers, PROT_READ | PROT_WRITE);
  growths = reserve(MAX_GROWTHS * sizeof *growths, PROT_READ | PROT_WRITE);
  for (long size = 1L << 42; !arena && size >= 1L << 28; size /= 2)
    if ((arena = arena_free = reserve(size, PROT_NONE))) arena_end = arena + size;
  if (!file || !settings || !buffers || !growths || !arena || !(snapshot = fopen(argv[2], "wb")) ||
      !fread(&plan, sizeof plan, 1, file) || fread(settings, sizeof *settings, object_count, file) != object_count) {
    perror("cannot set up the test");
    return 1;
  }
  page = sysconf(_SC_PAGESIZE);
  alarm(plan.seconds);
  set_objects();
  for (struct growth growth; plan.growths-- && fread(&growth, sizeof growth, 1, file);)
    grow(&buffers[growth.buffer], growth.low, growth.high);
  struct sigaction handler = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &handler, &previous_handler);
  set_cells(file);

  if (plan.direction != NEAREST) fesetround(plan.direction == UP ? FE_UPWARD : FE_DOWNWARD);
  if (plan.mode == TIME) time_calls();
  else timed_call();

  plan.memory = 1L << 62;
  for (struct buffer *b = buffers, *end = buffers + buffer_count; plan.mode == PROBE && plan.margin && b < end; b++)
    if (b->owner < 0 || b->low < b->high) grow(b, b->low - plan.margin, b->high + plan.margin);
  finish(RETURNED, 0, 0);
}
