/*
 * The routines that LLVM calls for arithmetic that a DPU has no instruction for. Floats and doubles travel in
 * integer registers, so they are declared as their bits. Rounding is to nearest, ties to even.
 */
#ifndef SITU_VM_DPU_ARITHMETIC_LIBCALLS_H
#define SITU_VM_DPU_ARITHMETIC_LIBCALLS_H

#include <stdint.h>

#define LIBCALL(name) __asm__(#name)

/* No divisor may be 0. MIN_VALUE / -1 is MIN_VALUE, as in Java. */
uint64_t word_multiply_wide(uint32_t left, uint32_t right) LIBCALL(vm_multiply_wide);
int64_t long_divide(int64_t dividend, int64_t divisor) LIBCALL(__divdi3);
int64_t long_remainder(int64_t dividend, int64_t divisor) LIBCALL(__moddi3);
uint64_t long_divide_unsigned(uint64_t dividend, uint64_t divisor) LIBCALL(__udivdi3);
uint64_t long_remainder_unsigned(uint64_t dividend, uint64_t divisor) LIBCALL(__umoddi3);
uint64_t long_shift_left(uint64_t value, uint32_t count) LIBCALL(__ashldi3);
int64_t long_shift_right(int64_t value, uint32_t count) LIBCALL(__ashrdi3);
uint64_t long_shift_right_unsigned(uint64_t value, uint32_t count) LIBCALL(__lshrdi3);

uint64_t double_add_any(uint64_t left, uint64_t right) LIBCALL(vm_add_any_doubles);
uint64_t double_from_float(uint32_t value) LIBCALL(__extendsfdf2);
uint32_t float_from_double(uint64_t value) LIBCALL(__truncdfsf2);

/*
 * A comparison gives a number that stands to 0 as its name says, if it holds. Conversions to signed integers
 * saturate and take NaN to 0, as in Java.
 */
#define DECLARE_FORMAT(format, type, mode, suffix)                                   \
    type format##_add(type left, type right) LIBCALL(__add##mode##3);                \
    type format##_subtract(type left, type right) LIBCALL(__sub##mode##3);           \
    type format##_multiply(type left, type right) LIBCALL(__mul##mode##3);           \
    type format##_divide(type left, type right) LIBCALL(__div##mode##3);             \
    type format##_remainder(type left, type right) LIBCALL(fmod##suffix);            \
    type format##_square_root(type value) LIBCALL(sqrt##suffix);                     \
    int32_t format##_equal(type left, type right) LIBCALL(__eq##mode##2);            \
    int32_t format##_not_equal(type left, type right) LIBCALL(__ne##mode##2);        \
    int32_t format##_less(type left, type right) LIBCALL(__lt##mode##2);             \
    int32_t format##_less_or_equal(type left, type right) LIBCALL(__le##mode##2);    \
    int32_t format##_greater(type left, type right) LIBCALL(__gt##mode##2);          \
    int32_t format##_greater_or_equal(type left, type right) LIBCALL(__ge##mode##2); \
    int32_t format##_unordered(type left, type right) LIBCALL(__unord##mode##2);     \
    type format##_from_int(int32_t value) LIBCALL(__floatsi##mode);                  \
    type format##_from_unsigned_int(uint32_t value) LIBCALL(__floatunsi##mode);      \
    type format##_from_long(int64_t value) LIBCALL(__floatdi##mode);                 \
    type format##_from_unsigned_long(uint64_t value) LIBCALL(__floatundi##mode);     \
    int32_t format##_to_int(type value) LIBCALL(__fix##mode##si);                    \
    uint32_t format##_to_unsigned_int(type value) LIBCALL(__fixuns##mode##si);       \
    int64_t format##_to_long(type value) LIBCALL(__fix##mode##di);                   \
    uint64_t format##_to_unsigned_long(type value) LIBCALL(__fixuns##mode##di);

DECLARE_FORMAT(float, uint32_t, sf, f)
DECLARE_FORMAT(double, uint64_t, df, )

#endif
