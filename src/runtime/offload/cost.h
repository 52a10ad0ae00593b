/* What a nest would take on the host and on the devices, for `--offload auto`: modelled, never measured. */
#ifndef SITU_RUNTIME_OFFLOAD_COST_H
#define SITU_RUNTIME_OFFLOAD_COST_H

#include "runtime/offload/footprint.h"
#include "runtime/offload/schedule.h"

typedef struct {
    double seconds;
    double bytes; /* between host and devices */
} nest_cost;

enum { HISTORY_ARRAYS = 8 };

/* What a loop's earlier entries tell of the next. It starts as zeros. */
typedef struct {
    array_visit visits[HISTORY_ARRAYS]; /* of the nest's first arrays */
    uint32_t refusals;                  /* the loop's, at the last of those */
    double kept_share;                  /* of all that its last run could have appended; 0 before one */
} loop_history;

/* As the program's own bytecode, with resident arrays reached through the cache. */
nest_cost cost_on_host(const nest_facts *facts, const array_operand *arrays, const loop_history *history,
                       const kernel_target *target);
nest_cost cost_of_schedule(const schedule *work);

#endif
