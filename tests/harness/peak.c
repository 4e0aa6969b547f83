/* Linked into a program, reports at exit the most memory that it held. */
#include <stdio.h>
#include <sys/resource.h>

__attribute__((destructor)) static void report_peak(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  fprintf(stderr, "\n%ld", usage.ru_maxrss / 1024);
}
