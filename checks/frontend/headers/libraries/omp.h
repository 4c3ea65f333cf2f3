// Each compiler brings its own omp.h, and GCC's is not on Clang's path.
#pragma once

#include <__indexlint_declare.h>

typedef struct omp_lock_t {
  void *__state;
} omp_lock_t;

__INDEXLINT_CALLS(int, omp_get_max_threads, omp_get_num_procs, omp_get_num_threads,
                  omp_get_thread_num, omp_in_parallel);
__INDEXLINT_CALLS(double, omp_get_wtick, omp_get_wtime);
__INDEXLINT_CALLS(void, omp_destroy_lock, omp_init_lock, omp_set_dynamic, omp_set_lock,
                  omp_set_nested, omp_set_num_threads, omp_unset_lock);
