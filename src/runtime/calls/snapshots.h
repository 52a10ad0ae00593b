/*
 * An array crosses as a copy, so if both sides keep it, each has a snapshot that misses the other's writes.
 * This warns of that, and tells whether a call's arrays need copying back. Both come from the method's
 * bytecode, and each finding is kept.
 */
#ifndef SITU_RUNTIME_CALLS_SNAPSHOTS_H
#define SITU_RUNTIME_CALLS_SNAPSHOTS_H

#include "bytecode/analysis/array_use.h"
#include "runtime/calls/member.h"

/* The arrays among a call's arguments. Padding counts when it is a key, so it has none. */
typedef struct {
    const call_target *target;
    uint64_t words; /* as array_use_of_arguments takes them */
    uint32_t has_rows;
    uint32_t has_inner_arrays; /* some array is not itself an argument */
} argument_arrays;

situ_status snapshots_study_arguments(const host_thread *self, const argument_arrays *arrays, array_use *out);

/* After the method has given an array. */
situ_status snapshots_study_result(const host_thread *self, const call_target *target);

/* After the host has read or written an array in the field of a remote object. */
situ_status snapshots_warn_of_field(const host_thread *self, const java_field *field);

#endif
