/* Makes a nest of each phase (phasing.h). */
#ifndef SITU_COMPILER_NESTS_PHASES_PHASE_NESTS_H
#define SITU_COMPILER_NESTS_PHASES_PHASE_NESTS_H

#include "compiler/nests/phases/phasing.h"

/* Ints that follow the original's inputs. */
typedef enum {
    PHASE_ZERO,
    PHASE_ITERATIONS, /* of the original outer loop */
    PHASE_TILE,       /* how many of those an outer iteration of a sweep's phase takes */
    PHASE_FIRST,      /* the window: the sweep's iterations that this run of its phase makes */
    PHASE_END,
    PHASE_INPUT_COUNT,
} phase_input;

/* An array that follows the original's, with an element for each iteration of a cell loop. */
typedef struct {
    java_kind element;
    const nest_loop *loop; /* each loop down to this one gives a dimension */
} partial_array;

typedef struct {
    nest *nests[PHASING_MAX_PHASES]; /* the last has the original's outer variables */
    VECTOR(partial_array) partials;
} phase_nests;

/* False if they grow too large, or memory ran out. The caller releases them in any case. */
bool phase_nests_build(const nest_phasing *phasing, phase_nests *out);
void phase_nests_release(phase_nests *self);

#endif
