/* Cuts a sweep (compiler/nests/phases/phasing.h) into windows: runs of its iterations, each for one device.
 */
#ifndef SITU_RUNTIME_OFFLOAD_WINDOWS_H
#define SITU_RUNTIME_OFFLOAD_WINDOWS_H

#include "compiler/nests/phases/phasing.h"
#include "runtime/offload/array_operand.h"

typedef struct {
    uint32_t phase, device;
    index_span iterations; /* empty in an even phase */
} phase_window;

typedef VECTOR(phase_window) phase_windows;

/* Adds one for each even phase too, all in the order in which they run. False if memory ran out. */
bool windows_find(const nest_phasing *phasing, const array_operand *arrays, phase_windows *out);

/* By how many rows an access in the sweep moves with each of its iterations; 0 for any other node. */
int64_t windows_row_step(const nest_facts *facts, const nest_loop *sweep, const nest_node *node);

#endif
