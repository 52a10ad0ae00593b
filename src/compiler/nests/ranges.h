/* Finds linear forms and ranges of a nest's integers, for a stretch of its outer iterations. */
#ifndef SITU_COMPILER_NESTS_RANGES_H
#define SITU_COMPILER_NESTS_RANGES_H

#include "compiler/nests/facts.h"

/*
 * Fills in `range`, `subscripts`, `is_counted`, `limit`, `most_iterations` and `runs` of each node, whose
 * subscripts must have room. With no stretch it takes the whole loop. Gives the outer iterations, or -1 if
 * they cannot be counted.
 */
int64_t ranges_find(const nest *source, const nest_binding *binding, const index_span *stretch,
                    node_facts *nodes);

/* In the arena; NULL if memory ran out. */
node_facts *ranges_allocate(const nest *source, arena *memory);

static inline bool form_is_constant(const linear_form *form)
{
    for (size_t depth = 0; depth < NEST_MAX_DEPTH; depth++) {
        if (form->coefficients[depth])
            return false;
    }
    return true;
}

static inline bool node_is_in_header(const nest_node *node)
{
    const nest_loop *loop = node->loop;
    return loop && loop->header_count && node->operation != NEST_CARRIED &&
           node->number <= loop->body.items[loop->header_count - 1]->number;
}

/* intervals.c. A value that may lie outside its type wraps around, so it can then be any of the type's. */
nest_range interval_of_kind(java_kind kind);
nest_range interval_between(java_kind kind, wide least, wide most);

/* The least and most that a pure operation can give for such operands. */
nest_range interval_of_operation(const nest_node *node, const nest_range *operands);

#endif
