#include "server/base/strings.h"
#include "tests/benchmark/benchmark.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>

double seconds_now(void) { return (double)uv_hrtime() / 1e9; }

static int compare_numbers(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

double percentile(double *values, uint32_t count, double share) {
  qsort(values, count, sizeof *values, compare_numbers);
  return values[(uint32_t)ceil(share * count) - 1];
}

static double seconds_in(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / 1e6; }

bool measure_program(const Bench *bench, const char *folder, const char *const *arguments, int worst_status,
                     Usage *usage) {
  double seconds[REPEATS], processor_seconds[REPEATS], megabytes[REPEATS];
  for (int i = 0; i < REPEATS; i++) {
    struct rusage used;
    double start = seconds_now();
    int status =
        program_wait_measured(program_start(folder, arguments, bench->nowhere, bench->nowhere, bench->nowhere), &used);
    if (status == SIGNALLED - 1) return false;
    if (status > worst_status) give_up("%s ended with status %d in %s", arguments[0], status, folder);
    seconds[i] = seconds_now() - start;
    processor_seconds[i] = seconds_in(used.ru_utime) + seconds_in(used.ru_stime);
    megabytes[i] = (double)used.ru_maxrss / 1024;
  }
  *usage = (Usage){percentile(seconds, REPEATS, 0.5), percentile(processor_seconds, REPEATS, 0.5),
                   percentile(megabytes, REPEATS, 0.5)};
  return true;
}

Usage measure_check(const Bench *bench, const char *from, const char *folder) {
  Usage usage;
  StringList command = {0};
  for (const char *const *fixed = ARGUMENTS(lanewise_program, "--check", folder); *fixed; fixed++)
    VEC_PUSH(bench->arena, command, *fixed);
  string_list_extend(bench->arena, &command, bench->includes);
  VEC_PUSH(bench->arena, command, NULL);
  if (!measure_program(bench, from, command.items, 1, &usage)) give_up("cannot run %s", lanewise_program);
  return usage;
}

static void print_figure(double value, const char *unit) {
  printf("%.*f %s", value < 10 ? 2 : value < 100, value, unit);
}

void print_row(const char *work, const char *unit, double ours, const char *peer, double theirs) {
  printf("| %s | ", work);
  print_figure(ours, unit);
  printf(" | ");
  if (theirs > 0) {
    print_figure(theirs, unit);
    printf(", %s | ", peer);
    if (ours < theirs / 2)
      printf("1/%.1f |\n", theirs / ours);
    else
      printf("%.2f |\n", ours / theirs);
  } else {
    printf("%s%s | |\n", peer ? peer : "", peer ? " is missing" : "");
  }
  fflush(stdout);
}
