/* The reduction of an angle that is too large for a few products with the parts of pi / 2. */
#ifndef SITU_VM_MATH_FAR_ANGLES_H
#define SITU_VM_MATH_FAR_ANGLES_H

#include "vm/math/doubles.h"

/* quarters * pi / 2 + rest, where the rest is at most about pi / 4 in size. Only two bits of the count hold.
 */
typedef struct {
    uint64_t quarters;
    double_sum rest;
} reduced_angle;

/* For a finite size of at least VM_MATH_FAR_ANGLE. */
reduced_angle vm_math_reduce_far_angle(double size);

#endif
