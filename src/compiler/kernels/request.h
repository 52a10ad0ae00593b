/*
 * A kernel is a nest as device code. It runs one iteration range, and the host gives a range to each thread
 * or tasklet. This file says what can be asked of a kernel, and how the host and a kernel talk: through
 * 64-bit words in the device's memory, of which each range has its own.
 *
 *     | budget, then completed | carried variables | count of iterations | inputs | words of each array |
 */
#ifndef SITU_COMPILER_KERNELS_REQUEST_H
#define SITU_COMPILER_KERNELS_REQUEST_H

#include "compiler/nests/facts.h"

typedef enum {
    KERNEL_COUNTING, /* only computes the carried variables: no stores, and nothing can stop it */
    KERNEL_TRYING,   /* finds where the nest stops: no stores to resident arrays */
    KERNEL_WHOLE,
} kernel_mode;

/* How elements lie in memory. Loads widen them to the array's type, and stores narrow them. */
typedef struct {
    uint8_t size_bytes;
    bool is_unsigned, is_swapped;
    uint8_t adjacent_dimension; /* the one whose stride is 1 */
    bool needs_row_order;       /* its rows are long, and are decoded as they are reached */
} element_layout;

typedef struct {
    const nest_facts *facts;
    kernel_mode mode;
    const element_layout *layouts; /* for each array; on a DPU they are native and in C order */
    bool has_budget;               /* the loops that spend one do so */
    bool trusts_loads;             /* a trying pass has checked them */
    bool checks_rows; /* for tests: each element that it moves must be in the rows that it was given */
} kernel_request;

/*
 * The words. A kernel writes those up to the inputs; after a stop only KERNEL_COMPLETED means anything. That
 * is the number of iterations before the one that stopped, or of all. It has all bits inverted if the
 * iteration gave up for lack of budget, and is above the count if `checks_rows` found a fault.
 */
enum {
    KERNEL_BUDGET = 0, /* on the way in; on a DPU at most INT32_MAX */
    KERNEL_COMPLETED = 0,
    KERNEL_CARRIED = 1, /* a word each: its value before the iteration range, then after it */
};

static inline size_t kernel_count_word(const nest *source)
{
    return KERNEL_CARRIED + source->loop->carried.count;
}

static inline size_t kernel_input_word(const nest *source, size_t input)
{
    return kernel_count_word(source) + 1 + input;
}

/* An array's words. A summed array starts as zeros, and is added to. */
enum {
    KERNEL_ADDRESS,   /* that element (0, ...) would have, modulo 2^64; it may not be on the device */
    KERNEL_FIRST_ROW, /* of those that the iteration range may touch */
    KERNEL_END_ROW,
    KERNEL_DIMENSIONS, /* for each, its size and then its stride in elements */
};

static inline size_t kernel_array_word(const nest *source, size_t array)
{
    size_t word = kernel_input_word(source, source->inputs.count);
    for (size_t i = 0; i < array; i++)
        word += KERNEL_DIMENSIONS + 2 * (size_t)source->arrays.items[i].rank;
    return word;
}

static inline size_t kernel_word_count(const nest *source)
{
    return kernel_array_word(source, source->arrays.count);
}

/* Marks, by number, the nodes that the kernel computes. */
void kernel_mark(const kernel_request *request, bool *is_marked);

/* True for an access whose subscripts the kernel checks. */
bool kernel_checks(const kernel_request *request, const nest_node *node);

static inline bool kernel_spends(const kernel_request *request, const nest_loop *loop)
{
    return request->has_budget && request->facts->nodes[loop->node->number].spends_budget;
}

/* True for a NEST_STOP that it tests. */
bool kernel_stops(const kernel_request *request, const nest_node *node);

/* True for a store that it makes. */
bool kernel_stores(const kernel_request *request, const nest_node *node);

#endif
