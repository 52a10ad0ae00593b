/* The linear form and the range of one value, given the bounds of the loops around it. For value_ranges.c. */
#ifndef SITU_COMPILER_NESTS_FORMS_H
#define SITU_COMPILER_NESTS_FORMS_H

#include "compiler/nests/intervals.h"

/* The iterations of a loop run from `first` to `last`, and also to at most `limit`. */
typedef struct {
    int64_t first, last;
    bool has_limit;
    linear_form limit;
} loop_bounds;

typedef struct {
    const nest *nest;
    const nest_binding *binding;
    const index_span *iteration_range;
    node_facts *nodes;
    loop_bounds bounds[NEST_MAX_DEPTH];
    int64_t outer_iterations;
} range_finder;

static inline nest_range *range_of(const range_finder *self, const nest_node *node)
{
    return &self->nodes[node->number].range;
}

/* Adds a multiple of one form to another. False if that grows too large. */
bool form_add(linear_form *sum, const linear_form *term, int64_t factor);

/* The most that the form times the sign can be. */
wide form_extreme(const range_finder *self, const linear_form *original, int sign);

nest_range range_of_form(const range_finder *self, const linear_form *form, java_kind kind);

/* What `node` adds to the carried variable, if that is the same in every iteration. */
bool form_find_step(const range_finder *self, const nest_node *carried, const nest_node *node, wide *step);

/* Its operands have their ranges. */
nest_range range_of_value(const range_finder *self, const nest_node *node);

#endif
