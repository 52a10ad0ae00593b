/* Sets of the kinds of arrays, by their elements. Two arrays of different kinds are never the same array. */
#ifndef SITU_BYTECODE_ANALYSIS_ARRAY_KINDS_H
#define SITU_BYTECODE_ANALYSIS_ARRAY_KINDS_H

#include "bytecode/classfile/class.h"

typedef uint32_t array_kinds;

#define ARRAYS_OF_ALL_KINDS UINT32_MAX

static inline array_kinds arrays_of(java_kind element)
{
    return UINT32_C(1) << (element - 'A');
}

#endif
