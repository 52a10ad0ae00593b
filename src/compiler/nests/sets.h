/* Exact questions about the elements that accesses touch. Each gives up after a bounded effort. */
#ifndef SITU_COMPILER_NESTS_SETS_H
#define SITU_COMPILER_NESTS_SETS_H

#include "compiler/nests/facts.h"

typedef struct isl_ctx isl_ctx;

/* Starts with no context, and makes one when it first needs it. */
typedef struct {
    const nest_facts *facts;
    isl_ctx *context;
} element_sets;

void sets_release(element_sets *self);

/* True only if that is certain. A subscript that is not linear may be anything. */
bool sets_stay_in_bounds(element_sets *self, const nest_node *access);

/* They meet at most where so many of the outermost loops, which are around both, are in the same iteration.
 */
bool sets_never_meet_across_loops(element_sets *self, const nest_node *one, const nest_node *other,
                                  uint32_t loop_count);

static inline bool sets_never_meet_across_iterations(element_sets *self, const nest_node *one,
                                                     const nest_node *other)
{
    return sets_never_meet_across_loops(self, one, other, 1);
}

/* The common case, which needs no isl: a subscript that is the same and tells the iteration at that depth. */
bool sets_share_subscript(const nest_facts *facts, const nest_node *one, const nest_node *other,
                          uint32_t depth);

/* How many distinct elements it touches. Where isl gives up, those of a box around them. */
double sets_count(element_sets *self, const nest_node *access);

/* That box, or the number of accesses made if it is less. It needs no isl. */
double sets_estimate(const nest_facts *facts, const nest_node *access);

#endif
