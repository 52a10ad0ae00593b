/* One remote call, made at once. */
#ifndef SITU_RUNTIME_CALLS_CALL_H
#define SITU_RUNTIME_CALLS_CALL_H

#include "runtime/calls/arguments.h"
#include "runtime/marshal/unpack.h"

typedef struct {
    java_kind kind;
    uint64_t bits;
    jobject object;
} call_result;

situ_status call_make(const host_thread *self, const call_request *request, call_result *out);

/* From the words that a device gave. */
situ_status call_read_result(unpacker *unpacking, const call_target *target, const uint32_t *words,
                             call_result *out);
situ_status call_box_result(const host_thread *self, const call_result *result, jobject *out);

/* Throws the exception of a device that replied VM_REPLY_THREW. */
situ_status call_rethrow(unpacker *unpacking);

#endif
