/* What a loop does with the locals that it starts with, as far as that lets its iterations run apart. */
#ifndef SITU_BYTECODE_ANALYSIS_LOOP_LOCALS_H
#define SITU_BYTECODE_ANALYSIS_LOOP_LOCALS_H

#include "bytecode/analysis/loops.h"

typedef enum {
    LOCAL_FIXED,   /* it is only read */
    LOCAL_COUNTER, /* each iteration ends by adding the step to it */
    LOCAL_SUM,     /* an int or a long that is only added to */
    LOCAL_INDEXED, /* an array of which an iteration uses only the element that the counter names */
    LOCAL_CARRIED,
} local_role;

typedef struct {
    local_role *roles; /* for each local */
    int64_t step;      /* 0 if there is no counter */
    uint32_t counter;
    bool is_counted; /* it starts by comparing the counter with something else */
} loop_locals;

/* `kinds` has a descriptor's letter for each local, or V. False if memory ran out. */
bool loop_locals_find(const java_method *method, bytecode_loop loop, const char *kinds, arena *memory,
                      loop_locals *out);

#endif
