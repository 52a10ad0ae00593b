/*
 * The kinds of reduction: the ways in which a loop may update a variable, and yet run as several iteration
 * ranges side by side.
 *
 * Each range starts the variable at a neutral value. The host then combines what the ranges left, in their
 * order. For `s += a[i]`, each range starts at 0, and the results are added to the first value of s. A kernel
 * computes the loop's own updates and nothing more, so it knows nothing of these kinds.
 *
 * A new kind takes a name here and a row in the table of reductions.c. If its update is a pattern of several
 * operations, as `x < v ? x : v` is, carried.c must also learn to see it. Adding into an array's elements is
 * another matter: see dependences.c.
 */
#ifndef SITU_COMPILER_NESTS_REDUCTIONS_H
#define SITU_COMPILER_NESTS_REDUCTIONS_H

#include "compiler/nests/nest.h"

typedef enum {
    CARRY_LINEAR, /* not combined: its linear form gives its value at any iteration */
    CARRY_SUM,
    CARRY_PRODUCT,
    CARRY_AND,
    CARRY_OR,
    CARRY_XOR,
    CARRY_MIN, /* as Math.min */
    CARRY_MAX,
    CARRY_LESSER, /* floating point: the later if it is less than the earlier */
    CARRY_GREATER,
    CARRY_LAST,        /* the later */
    CARRY_LAST_IF_SET, /* the later, unless that is the least value of its type, which is never assigned */
    CARRY_SERIAL,      /* not combined: the iterations must run in order */
    CARRY_KIND_COUNT,
} carry_kind;

/* The kind of the update `v = v operation x`, where x does not depend on v; CARRY_SERIAL if it is of none. */
carry_kind carry_of_operation(nest_operation operation, java_kind kind, bool may_reorder);

/* Of a kind that the function above gives. */
nest_operation carry_operation(carry_kind carry);

/* Values are as a constant's bits. `initial` is the variable's value before the loop. */
uint64_t carry_neutral(carry_kind carry, java_kind kind, uint64_t initial);
uint64_t carry_combine(carry_kind carry, java_kind kind, uint64_t earlier, uint64_t later);

/* A neutral value for when the initial one is not known yet. */
uint64_t carry_identity(carry_kind carry, java_kind kind);

#endif
