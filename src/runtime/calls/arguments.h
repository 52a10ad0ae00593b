/*
 * Turns a call, as Java gives it, into the words of a message and a heap image of the objects that they name.
 */
#ifndef SITU_RUNTIME_CALLS_ARGUMENTS_H
#define SITU_RUNTIME_CALLS_ARGUMENTS_H

#include "runtime/calls/member.h"
#include "runtime/marshal/heap_image.h"

enum { MAX_PRIMITIVE_ARGUMENTS = 4 };

/* Either with objects and boxes, or with a handle and bits. */
typedef struct {
    jint member;
    jint device;
    jobject receiver;
    jobjectArray arguments;
    bool only_reads; /* is known of the method, whatever its own bytecode suggests */
    uint64_t handle;
    uint64_t bits[MAX_PRIMITIVE_ARGUMENTS];
} call_request;

typedef struct {
    const call_target *target;
    bool writes_arrays; /* as far as is known before the call */
    bool shares_arrays; /* an argument is an array, and is not lent */
    size_t count;
    uint32_t words[VM_MAX_ARGUMENT_WORDS];
    bool is_inside[VM_MAX_ARGUMENT_WORDS]; /* as in a heap_image_ref */
} call_words;

/* The caller owns the device, unless the request has a handle. */
situ_status arguments_pack(const host_thread *self, const call_request *request, heap_image *image,
                           call_words *out);

/* The device of the proxies among the arguments, if all the others can cross to it; else -1. */
situ_status arguments_device(const host_thread *self, jobjectArray arguments, jint *out);

#endif
