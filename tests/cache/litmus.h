/* The litmus tests of UPC's memory model: 1 to 12 are the examples of its specification (1.3, appendix B). */
#ifndef SITU_TESTS_CACHE_LITMUS_H
#define SITU_TESTS_CACHE_LITMUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LITMUS_TESTS = 20, LITMUS_THREADS = 4, LITMUS_STEPS = 6, LITMUS_VARIABLES = 3 };

typedef enum { LITMUS_READ, LITMUS_WRITE, LITMUS_FENCE, LITMUS_NOTIFY, LITMUS_WAIT } litmus_action;

typedef struct {
    litmus_action action;
    bool strict;
    size_t variable;
    int64_t value; /* written, or read in the outcome under test */
} litmus_step;

/* Every thread, also one that the trace does not name, ends by completing one barrier. */
typedef struct {
    const char *name;
    bool allowed;
    size_t thread_count;
    size_t step_counts[LITMUS_THREADS];
    litmus_step steps[LITMUS_THREADS][LITMUS_STEPS];
} litmus_test;

litmus_test litmus_get(size_t index);

#endif
