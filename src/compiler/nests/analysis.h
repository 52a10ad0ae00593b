/* The steps of facts_find, in order. Each needs the facts of those before it. */
#ifndef SITU_COMPILER_NESTS_ANALYSIS_H
#define SITU_COMPILER_NESTS_ANALYSIS_H

#include "compiler/nests/sets.h"

/* One bit for each of the outer loop's carried variables that is not linear, and then this one. */
typedef uint64_t source_set;
static const source_set source_stored = (source_set)1
                                        << NEST_MAX_CARRIED; /* an element that the nest may have stored */

typedef struct {
    nest_facts *facts;
    element_sets sets;
    source_set *sources; /* for each node: what its value depends on */
    uint32_t *user_counts;
} analysis;

/* carried.c. False if memory ran out. */
bool analyse_carried(analysis *self);

/* dependences.c */
void analyse_appends(analysis *self);
void analyse_arrays(analysis *self);

/* budget.c. The first is true for an inner loop with no bound, or one far above the size of the data. */
bool analysis_may_not_end(const analysis *self, const nest_node *node);
void analyse_budget(analysis *self);

/* rows.c */
void analyse_rows(analysis *self);

static inline void analysis_make_serial(analysis *self, const char *reason)
{
    if (!self->facts->serial_reason)
        self->facts->serial_reason = reason;
}

#endif
