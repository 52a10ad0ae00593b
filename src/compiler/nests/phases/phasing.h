/*
 * A sweep is an inner loop that goes along an array's rows, and the loops around it are cell loops. This cuts
 * a nest at its sweeps into phases, each of which runs for all cells before the next begins. Phase 2 k + 1 is
 * sweep k, and the even phases are the code before, between and after the sweeps.
 */
#ifndef SITU_COMPILER_NESTS_PHASES_PHASING_H
#define SITU_COMPILER_NESTS_PHASES_PHASING_H

#include "compiler/nests/facts.h"

enum { PHASING_MAX_SWEEPS = 8, PHASING_MAX_PHASES = 2 * PHASING_MAX_SWEEPS + 1 };

typedef struct {
    uint32_t phase;
    bool is_cheap;     /* it follows from inputs and cell counters, so any phase computes it anew */
    bool is_cell_loop; /* a NEST_LOOP */
    bool is_reduced;   /* a sweep's variable that starts from nothing, and meets its first value afterwards */
    carry_kind reduction;
} node_phase;

typedef struct {
    const nest_facts *facts;
    const nest_loop *sweeps[PHASING_MAX_SWEEPS]; /* in the order in which they run */
    uint32_t sweep_count;
    node_phase *nodes; /* by number */
} nest_phasing;

/*
 * The sweeps are those along the arrays that are marked. False if there are none, if phases could give
 * another result than the nest, or if memory ran out.
 */
bool phasing_find(const nest_facts *facts, const bool *is_followed, arena *memory, nest_phasing *out);

static inline uint32_t phasing_last(const nest_phasing *self)
{
    return 2 * self->sweep_count;
}

/* NULL for an even phase. */
static inline const nest_loop *phasing_sweep(const nest_phasing *self, uint32_t phase)
{
    return phase % 2 ? self->sweeps[phase / 2] : NULL;
}

/* True if every cell takes all of the sweep's `most_iterations`. */
bool phasing_is_uniform(const nest_facts *facts, const nest_loop *sweep);

#endif
