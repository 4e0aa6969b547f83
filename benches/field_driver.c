/* For field.py. Times one CALL on the DATA, or with a path, saves every buffer there after one. */
#include SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
static unsigned long long seed_ = 1;
static int draw_(void) { return (seed_ = seed_ * 6364136223846793005ull + 1442695040888963407ull) >> 33; }
#define UNIT (draw_() % 20001 / 10000.0 - 1)
#define BELOW(n) (draw_() % (n))
#define NEW(T, name, count, value) \
  T *name = aligned_alloc(64, (sizeof(T) * (count) + 63) / 64 * 64); \
  for (long q = 0; q < (count); q++) name[q] = (value); \
  buffers_[made_++] = (struct buffer_){name, count, get_##T};
#define GET(T) static double get_##T(void *p, long q) { return ((T *)p)[q]; }
typedef signed char s8; typedef unsigned char u8;
GET(float) GET(double) GET(int) GET(short) GET(s8) GET(u8)
static struct buffer_ { void *cells; long count; double (*get)(void *, long); } buffers_[32];
static int made_;
static double now_(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + 1e-9 * t.tv_nsec; }
int main(int argc_, char **argv_) {
  __typeof__(kernel) *volatile kernel_ = kernel;
  DATA
#define kernel kernel_
  CALL;
  if (argc_ > 1) {
    FILE *file = fopen(argv_[1], "wb");
    for (struct buffer_ *own = buffers_; own < buffers_ + made_; own++) {
      fwrite(&(double){own->count}, sizeof(double), 1, file);
      for (long q = 0; q < own->count; q++) fwrite(&(double){own->get(own->cells, q)}, sizeof(double), 1, file);
    }
    return fclose(file);
  }
  double best_ = 1e9, start_ = now_();
  for (long calls_ = 1; now_() - start_ < 0.08;) {
    double from_ = now_();
    for (long r_ = 0; r_ < calls_; r_++) CALL;
    double spent_ = now_() - from_;
    if (spent_ < 1e-3) calls_ *= 2;
    else if (spent_ / calls_ < best_) best_ = spent_ / calls_;
  }
  printf("%.9f\n", best_);
}
