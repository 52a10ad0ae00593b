/* What a call that leaves the application may do: the table's facts, applied to the call's parameters. */
#ifndef SITU_BYTECODE_ANALYSIS_OUTSIDE_CALL_H
#define SITU_BYTECODE_ANALYSIS_OUTSIDE_CALL_H

#include "bytecode/analysis/array_kinds.h"
#include "bytecode/analysis/call_graph.h"
#include "bytecode/classfile/jdk.h"

typedef struct {
    uint32_t traits;     /* classfile/jdk.h */
    bool may_be_refused; /* by a device, unless it has a substitute or asks the host */
    bool is_portable, may_call_back;
    jdk_comparing compares;
    jdk_operation operation;
    /* Of the program's, through an object that it is given, such as a list or a buffer. */
    array_kinds viewed_arrays, written_viewed_arrays;
} outside_call;

outside_call outside_call_of(const named_call *call, bool has_access_ordered_maps);

/* Whether the call takes the word at that position, the receiver's being 0, as an array. */
bool outside_call_takes_array_at(const named_call *call, int position);

/* The arrays that a value of a descriptor's type may be or hold. */
array_kinds arrays_held_by(const char *type);

#endif
