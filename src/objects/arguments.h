/* Turns a call, as Java gives it, into the words of a message and a parcel of the objects that they name. */
#ifndef SITU_OBJECTS_ARGUMENTS_H
#define SITU_OBJECTS_ARGUMENTS_H

#include "objects/member.h"
#include "objects/parcel.h"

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
    size_t count;
    uint32_t words[VM_MAX_ARGUMENT_WORDS];
    bool is_inside[VM_MAX_ARGUMENT_WORDS]; /* as in a parcel_ref */
} call_words;

/* The caller owns the device, unless the request has a handle. */
situ_status arguments_pack(const actor *self, const call_request *request, parcel *cargo, call_words *out);

/* The device of the proxies among the arguments, if all the others can cross to it; else -1. */
situ_status arguments_device(const actor *self, jobjectArray arguments, jint *out);

#endif
