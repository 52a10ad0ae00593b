/*
 * The functions of Java's StrictMath, to the last bit. Java specifies them as the algorithms of Sun's fdlibm
 * 5.3, so each sum and product here has the operands, and the order, that it has there. No product may be
 * fused with a sum.
 *
 * The interpreter gets them all as one unit, at its first call of any. Compiled code gets its own copies of
 * those that it uses, from LLVM bitcode (src/compiler/ir/math_library.c).
 */
#ifndef SITU_VM_MATH_FUNCTIONS_H
#define SITU_VM_MATH_FUNCTIONS_H

#include <stdint.h>

/*
 * Java's name, the number of doubles that it takes, and what it costs: cycles for each element in a
 * vectorised loop on a cpu, and instructions on a DPU.
 */
#define VM_MATH_FUNCTIONS(X)     \
    X(sin, 1, 8, 6500)           \
    X(cos, 1, 8, 6500)           \
    X(tan, 1, 11, 9500)          \
    X(asin, 1, 3, 6500)          \
    X(acos, 1, 3, 6500)          \
    X(atan, 1, 4, 6500)          \
    X(atan2, 2, 5, 7500)         \
    X(exp, 1, 2.5, 5000)         \
    X(expm1, 1, 5, 6000)         \
    X(log, 1, 3.5, 5500)         \
    X(log10, 1, 4.5, 6500)       \
    X(log1p, 1, 4, 6000)         \
    X(pow, 2, 22, 16000)         \
    X(sqrt, 1, 5, 1300)          \
    X(cbrt, 1, 3.5, 6000)        \
    X(hypot, 2, 2.5, 2800)       \
    X(sinh, 1, 9, 7500)          \
    X(cosh, 1, 9, 6500)          \
    X(tanh, 1, 6, 7500)          \
    X(IEEEremainder, 2, 50, 800) \
    X(floor, 1, 0.1, 60)         \
    X(ceil, 1, 0.1, 60)          \
    X(rint, 1, 0.1, 150)         \
    X(fma, 3, 0.1, 700)

#define VM_AS_MATH_FUNCTION(name, operands, cycles, instructions) VM_MATH_##name,
typedef enum { VM_MATH_FUNCTIONS(VM_AS_MATH_FUNCTION) } vm_math_function;

#define VM_MATH_PARAMETERS_1 double
#define VM_MATH_PARAMETERS_2 double, double
#define VM_MATH_PARAMETERS_3 double, double, double
#define VM_DECLARE_MATH(name, operands, cycles, instructions) \
    double vm_math_##name(VM_MATH_PARAMETERS_##operands);
VM_MATH_FUNCTIONS(VM_DECLARE_MATH)

/* Only for a cpu. Replaces each value by its logarithm, faster than a vectorised loop around vm_math_log. */
void vm_math_log_all(double *values, uint64_t count);

/* For the interpreter: the operands are words of its stack, and the result is a double's bits. */
typedef uint64_t vm_math_caller(vm_math_function function, const uint32_t *words);
vm_math_caller vm_math_call;

/*
 * From this size on, an angle needs a loop to reduce it, which cannot be vectorised. So these three are never
 * inlined. For a smaller angle, or one that is not finite, they give NaN.
 */
#define VM_MATH_FAR_ANGLE 0x1.921fcp20
double vm_math_far_sin(double angle) __attribute__((const, noinline));
double vm_math_far_cos(double angle) __attribute__((const, noinline));
double vm_math_far_tan(double angle) __attribute__((const, noinline));

/* The most stack that one of them takes on a DPU, besides that of the arithmetic which it calls. */
enum { VM_MATH_STACK_BYTES = 448 };

#endif
