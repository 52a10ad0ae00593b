/*
 * A kernel is a nest as device code: `void kernel(address)`, where the address is that of 64-bit words in the
 * device's memory. It runs one stretch of outer iterations. On a cpu it is serial, and the host gives a
 * stretch to each thread; on a DPU it shares its stretch among the tasklets if the facts allow that.
 */
#ifndef SITU_PARTITION_KERNEL_H
#define SITU_PARTITION_KERNEL_H

#include "partition/facts.h"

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
} element_layout;

typedef struct {
    const nest_facts *facts;
    kernel_mode mode;
    const element_layout *layouts; /* for each array; on a DPU they are native and in C order */
} kernel_request;

/* The words. A kernel writes those up to the inputs; after a stop only KERNEL_COMPLETED means anything. */
enum {
    KERNEL_COMPLETED, /* the iterations before the first that stopped, or all */
    KERNEL_CARRIED,   /* a word each: its value before the stretch, then after it */
};

static inline size_t kernel_count_word(const nest *source)
{
    return KERNEL_CARRIED + source->loop->carried.count;
}

static inline size_t kernel_input_word(const nest *source, size_t input)
{
    return kernel_count_word(source) + 1 + input;
}

/*
 * The address that element (0, ...) would have, modulo 2^64: only the rows that the stretch touches are
 * there. Each dimension's size and its stride in elements follow. A summed array is the stretch's own, and is
 * added to. Other stretches may be at work on other elements of the same rows only on a cpu.
 */
static inline size_t kernel_array_word(const nest *source, size_t array)
{
    size_t word = kernel_input_word(source, source->inputs.count);
    for (size_t i = 0; i < array; i++)
        word += 1 + 2 * (size_t)source->arrays.items[i].rank;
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

/* True for a store that it makes. */
bool kernel_stores(const kernel_request *request, const nest_node *node);

#endif
