/*
 * Learns from bytecode what a method does with the arrays that it is given, and where its result comes from.
 */
#ifndef SITU_BYTECODE_ANALYSIS_ARRAY_USE_H
#define SITU_BYTECODE_ANALYSIS_ARRAY_USE_H

#include "bytecode/classfile/class.h"

typedef struct {
    bool may_be_written; /* by a store that was found, or by code that could not be read */
    bool escapes;        /* to where it cannot be followed, so a write could go unseen */
    java_frame kept;     /* where it is put into a field, an array or a collection; no method if nowhere */
} array_use;

/*
 * Bit i of `words` is set if the i-th word of the arguments, counted from the last, is or holds such an
 * array. With `has_rows`, the elements of one may be arrays too.
 */
array_use array_use_of_arguments(java_method *method, uint64_t words, bool has_rows);

/* Where the method returns something that it read from a field or a collection; no method if nowhere. */
java_frame array_use_of_result(java_method *method);

#endif
