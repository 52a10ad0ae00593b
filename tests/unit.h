/* cmocka, with the headers that it needs before it, and a seeded generator for property tests. */
#ifndef SITU_TESTS_UNIT_H
#define SITU_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

/* cmocka leaves a failed test by a long jump, which static analysis has to be told. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#undef fail
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#define assert_non_null(pointer) assert_true(pointer)
#define fail() __builtin_trap()
#endif

/* Fails the test with the error's own message. */
#define assert_ok(call, error)               \
    do {                                     \
        if ((call) != SITU_OK)               \
            fail_msg("%s", (error).message); \
    } while (0)

/* SplitMix64. */
static inline uint64_t random_next(uint64_t *seed)
{
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

#endif
