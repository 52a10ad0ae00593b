/* What a nest would take on the host and on the devices, for `--offload auto`: modelled, never measured. */
#ifndef SITU_RUNTIME_OFFLOAD_COST_H
#define SITU_RUNTIME_OFFLOAD_COST_H

#include "runtime/offload/schedule.h"

typedef struct {
    double seconds;
    double bytes; /* between host and devices */
} nest_cost;

/* As the program's own bytecode, with resident arrays reached through the cache. */
nest_cost cost_on_host(const nest_facts *facts, const array_operand *arrays, const kernel_target *target);
nest_cost cost_of_schedule(const schedule *work);

#endif
