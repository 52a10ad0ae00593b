/* Interval arithmetic on Java's ints and longs. */
#ifndef SITU_COMPILER_NESTS_INTERVALS_H
#define SITU_COMPILER_NESTS_INTERVALS_H

#include "compiler/nests/facts.h"

/* A value that may lie outside its type wraps around, so it can then be any of the type's. */
nest_range interval_of_kind(java_kind kind);
nest_range interval_between(java_kind kind, wide least, wide most);

/* The least and most that a pure operation can give for such operands. */
nest_range interval_of_operation(const nest_node *node, const nest_range *operands);

#endif
