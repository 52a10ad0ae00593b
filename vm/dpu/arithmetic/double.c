/* IEEE 754 binary64. */
#include "vm/dpu/arithmetic/libcalls.h"

typedef uint64_t bits;
enum { FRACTION_BITS = 52 };
#define NAMED(operation) double_##operation

/* The upper half of the product. Its lowest bit is set if the lower half is not zero. */
static inline bits multiply_high(bits left, bits right)
{
    uint64_t lowest = word_multiply_wide(left, right);
    uint64_t first = word_multiply_wide(left >> 32, right) + (lowest >> 32);
    uint64_t second = word_multiply_wide(left, right >> 32) + (uint32_t)first;
    uint64_t high = word_multiply_wide(left >> 32, right >> 32) + (first >> 32) + (second >> 32);
    return high | ((uint32_t)(lowest | second) != 0);
}

#include "vm/dpu/arithmetic/comparisons.h"
#include "vm/dpu/arithmetic/conversions.h"
#include "vm/dpu/arithmetic/operations.h"

bits double_add_any(bits left, bits right)
{
    return add_any(left, right);
}
