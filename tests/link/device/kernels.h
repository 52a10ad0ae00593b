/* Functions that give the same on the host and on a DPU. */
#ifndef SITU_TESTS_LINK_KERNELS_H
#define SITU_TESTS_LINK_KERNELS_H

#include <stdint.h>

/* clang-format off */
#define KERNELS(X) \
    X(wide_sums) X(wide_comparisons) X(wide_shifts) X(products) X(bits) X(extremes) X(narrow_memory) \
    X(switches) X(constant_data) X(indirect_calls) X(sorting) X(large_frame) X(floating)
/* clang-format on */

typedef uint64_t kernel(uint64_t first, uint64_t second);

#define DECLARE_KERNEL(name) kernel name;
KERNELS(DECLARE_KERNEL)

#endif
