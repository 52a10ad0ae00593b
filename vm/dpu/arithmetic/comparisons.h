/* The comparisons of one format, defined for the file that includes this, as in operations.h. */
#ifndef SITU_VM_DPU_ARITHMETIC_COMPARISONS_H
#define SITU_VM_DPU_ARITHMETIC_COMPARISONS_H

#include "vm/dpu/arithmetic/format.h"
#include "vm/dpu/arithmetic/libcalls.h"

INLINE bool are_equal(bits left, bits right)
{
    return left == right ? !is_nan(left) : !magnitude_of(left | right);
}

/* As unsigned numbers the positive values rise up to NaN, and then the negative ones fall, down to NaN. */
INLINE bool are_rising(bits left, bits right, bool or_equal)
{
    if (!sign_of(right)) {
        if (right > infinity)
            return false;
        if (!sign_of(left))
            return or_equal ? left <= right : left < right;
        return !is_nan(left) && (or_equal || magnitude_of(left | right));
    }
    if (!sign_of(left))
        return or_equal && !magnitude_of(left | right);
    return !is_nan(left) && (or_equal ? left >= right : left > right);
}

int32_t NAMED(equal)(bits left, bits right)
{
    return !are_equal(left, right);
}

int32_t NAMED(not_equal)(bits left, bits right)
{
    return !are_equal(left, right);
}

int32_t NAMED(less)(bits left, bits right)
{
    return are_rising(left, right, false) ? -1 : 0;
}

int32_t NAMED(less_or_equal)(bits left, bits right)
{
    return !are_rising(left, right, true);
}

int32_t NAMED(greater)(bits left, bits right)
{
    return are_rising(right, left, false);
}

int32_t NAMED(greater_or_equal)(bits left, bits right)
{
    return are_rising(right, left, true) ? 0 : -1;
}

int32_t NAMED(unordered)(bits left, bits right)
{
    return is_nan(left) || is_nan(right);
}

#endif
