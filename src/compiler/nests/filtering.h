/* Finds the statement of a nest that reads the most resident data for what it writes. */
#ifndef SITU_COMPILER_NESTS_FILTERING_H
#define SITU_COMPILER_NESTS_FILTERING_H

#include "compiler/nests/facts.h"

typedef enum {
    FILTER_BY_SIZES,    /* Strategy I: all elements of each array */
    FILTER_BY_ELEMENTS, /* Strategy II: the distinct elements that each reference touches */
} filter_strategy;

/*
 * The statement with the highest ratio. `target` is a store or a carried variable, or NULL if none reads a
 * resident array.
 */
typedef struct {
    const nest_node *target, *source;
    double written, read;
} filter_statement;

situ_status filtering_find(const nest_facts *facts, filter_strategy strategy, filter_statement *out,
                           situ_error *error);

#endif
