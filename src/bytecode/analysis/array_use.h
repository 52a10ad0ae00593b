/* Learns from bytecode whether only one side of a call can reach an array once the call is over. */
#ifndef SITU_BYTECODE_ANALYSIS_ARRAY_USE_H
#define SITU_BYTECODE_ANALYSIS_ARRAY_USE_H

#include "bytecode/classfile/class.h"

typedef struct {
    bool may_be_written;
    bool escapes; /* into a field or an array, or to code that cannot be followed */
} array_use;

/*
 * Bit i of `words` is set if the i-th word of the arguments, counted from the last, is such an array. With
 * `has_rows`, the elements of one may be such arrays too.
 */
array_use array_use_of_arguments(java_method *method, uint64_t words, bool has_rows);

/* Of the array in a static field, and its rows. To return one is to let it escape. */
array_use array_use_of_static(java_method *method, const java_field *field);

/* True if the method returns only new arrays, to which it leaves no other reference. */
bool array_use_result_is_new(java_method *method);

#endif
