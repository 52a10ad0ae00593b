/*
 * What is known of a nest once it is bound, which means that its inputs have values: how large its integers
 * can be, which accesses need a check, and how its outer iterations can be shared out. analysis.h finds these
 * facts.
 *
 * Iterations of each loop are numbered from 0. An iteration range is a run of consecutive outer iterations,
 * which one thread or tasklet runs in order. A nest_range is another thing: the values that an integer can
 * have. A row is all of an array's elements with the same first subscript.
 */
#ifndef SITU_COMPILER_NESTS_FACTS_H
#define SITU_COMPILER_NESTS_FACTS_H

#include "compiler/nests/nest.h"
#include "compiler/nests/reductions.h"
#include "compiler/nests/span.h"

typedef struct {
    uint32_t identity; /* the first of the nest's arrays that is the same array */
    int64_t dimensions[NEST_MAX_RANK];
    const int32_t
        *ascending;   /* NULL, or all elements of an array of ints that is in order and is not written */
    bool is_one_copy; /* all workers must use the same memory, so it is never summed */
    bool is_apart;    /* no outer iteration touches an element that another writes */
} array_binding;

typedef struct {
    const uint64_t *inputs; /* as a constant's bits; 0 for a reference */
    const array_binding *arrays;
    bool is_independent; /* the user asserts that no outer iteration touches an element that another writes */
    bool may_reorder;    /* floating-point sums */
    bool has_one_worker; /* on all devices together */
    int64_t earlier_iterations; /* that devices have run since the loop was entered */
    int64_t most_iterations;    /* that are to run now; 0 for all */
} nest_binding;

/* constant + the sum of coefficient * the iteration of the enclosing loop of that depth. */
typedef struct {
    int64_t constant;
    int64_t coefficients[NEST_MAX_DEPTH];
} linear_form;

/* No coefficient is further from 0. */
#define FORM_MOST_COEFFICIENT (INT64_C(1) << 40)

static inline bool form_is_constant(const linear_form *form)
{
    for (size_t depth = 0; depth < NEST_MAX_DEPTH; depth++) {
        if (form->coefficients[depth])
            return false;
    }
    return true;
}

/*
 * Of an int, a long or a boolean. Where it is linear, the form is the value itself, with no overflow. For a
 * carried node or one in a header, it holds only once the loop's test has passed.
 */
typedef struct {
    bool is_linear;
    linear_form form;
    int64_t least, most;
} nest_range;

static inline index_span range_span(const nest_range *range)
{
    return span_between(range->least, (wide)range->most + 1);
}

enum { FACTS_MAX_CAPS = 3 };

typedef struct {
    nest_range range;
    nest_range *subscripts; /* of an access */
    nest_range row_offset;  /* if it is linear: the first subscript, less its outer loop's term */
    bool needs_check;       /* an access that stops the nest if a subscript is out of range */
    bool appends;           /* the only store of an append, in the outer loop, at the counter or 1 past it */
    bool is_needed;         /* for some effect or result */
    bool is_counted;        /* a NEST_LOOP: it runs while `limit` is not negative, or leaves early */
    linear_form limit;
    uint32_t cap_count; /* an uncounted NEST_LOOP: its body runs only while no cap is negative */
    linear_form *caps;
    int64_t most_iterations; /* of a NEST_LOOP, each time that it is entered; near SPAN_LIMIT if unknown */
    bool spends_budget;      /* an inner NEST_LOOP that may run for very long past a stop */
    double runs;             /* an estimate of how often it is computed */
} node_facts;

/*
 * A variable of level 1 can be combined from iteration ranges that each began with carry_neutral. One of
 * level n + 1 can be if those of levels up to n had their true values at the start of each iteration range.
 */
typedef struct {
    carry_kind kind;
    uint32_t level;
} carry_facts;

/* Of an array whose stores write just the elements that a variable of the outer loop counts off. */
typedef struct {
    const nest_node *counter; /* NULL for any other array */
    uint32_t variable;        /* its place among the outer loop's */
    uint32_t shift;           /* 1 for `out[++n]`, else 0 */
    int64_t most_per_iteration;
} append_facts;

/* Only an array that is its own identity has these. */
typedef struct {
    bool is_read, is_written;
    bool only_adds;  /* each access is part of `a[x] += y`, and the order of those does not matter */
    bool is_summed;  /* so workers add to copies that start at zero, which are then added up */
    bool is_covered; /* not read, and any range of iterations writes all of the rows that it touches */
    append_facts append;
} array_facts;

typedef struct {
    arena memory;
    const nest *nest;
    nest_binding binding;
    int64_t iterations;  /* of the outer loop, unless it stops */
    node_facts *nodes;   /* by number */
    node_facts *scratch; /* for facts_rows */
    carry_facts *carried;
    array_facts *arrays;

    bool may_stop;
    bool is_shortened;         /* the loop goes on after `iterations`, and the rest is to be offered again */
    bool has_budget;           /* some loop spends it */
    bool has_curved_rows;      /* some first subscript moves with the outer loop, but not linearly */
    const char *serial_reason; /* NULL if iteration ranges may run side by side */
    uint32_t counting_passes;  /* then: the highest level of a variable that anything but itself uses */
} nest_facts;

/* The factor by which the limits of budget.c rise. */
enum { FACTS_LIMIT_GROWTH = 16 };

/* Keeps the first reason. */
static inline void facts_make_serial(nest_facts *facts, const char *reason)
{
    if (!facts->serial_reason)
        facts->serial_reason = reason;
}

static inline uint32_t facts_array_of(const nest_facts *facts, const nest_node *access)
{
    return facts->binding.arrays[access->index].identity;
}

static inline bool facts_is_appended(const nest_facts *facts, size_t array)
{
    return facts->arrays[array].append.counter;
}

/* True for a store to such an array. */
static inline bool facts_is_append(const nest_facts *facts, const nest_node *node)
{
    return node->operation == NEST_STORE && facts_is_appended(facts, facts_array_of(facts, node));
}

/* The most elements that so many outer iterations append. */
static inline wide facts_most_appends(const nest_facts *facts, size_t array, int64_t iterations)
{
    return (wide)iterations * facts->arrays[array].append.most_per_iteration;
}

/* True for a load or a store that some effect or result needs. */
static inline bool facts_moves_element(const nest_facts *facts, const nest_node *node)
{
    return (node->operation == NEST_LOAD || node->operation == NEST_STORE) &&
           facts->nodes[node->number].is_needed;
}

static inline bool facts_moves_element_of(const nest_facts *facts, const nest_node *node, uint32_t array)
{
    return facts_moves_element(facts, node) && facts_array_of(facts, node) == array;
}

/* How many values lie between that subscript's least and most, inside the array. */
static inline int64_t facts_extent(const nest_facts *facts, const nest_node *access, uint32_t dimension)
{
    index_span all = span_between(0, facts->binding.arrays[access->index].dimensions[dimension]);
    return span_count(span_within(range_span(&facts->nodes[access->number].subscripts[dimension]), all));
}

static inline double facts_element_count(const nest_facts *facts, size_t array)
{
    double count = 1;
    for (uint32_t i = 0; i < facts->nest->arrays.items[array].rank; i++)
        count *= (double)facts->binding.arrays[array].dimensions[i];
    return count;
}

#endif
