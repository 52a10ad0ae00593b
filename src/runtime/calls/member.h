/* The methods, constructors and fields that Java names by number. */
#ifndef SITU_RUNTIME_CALLS_MEMBER_H
#define SITU_RUNTIME_CALLS_MEMBER_H

#include "bytecode/analysis/array_use.h"
#include "runtime/core/session.h"

typedef struct member member;

/* The bytes of heap that the host read to copy a result: before the object's start, and from there on. */
typedef struct {
    uint32_t lead_bytes, rest_bytes;
} result_extent;

/* What a target's results have needed since the last launch ended (batch_payload.h). */
typedef struct {
    result_extent prefix; /* what the next launch brings along with each result */
    result_extent largest;
    uint64_t lead_sum, rest_sum, count;
} result_extents;

/* A method as it runs for one class of receivers. */
typedef struct {
    java_method *method;
    uint16_t receiver_class;
    uint16_t question; /* names its vm_entry */
    uint16_t argument_words;
    java_kind result; /* a constructor gives its object */
    bool is_constructor;
    array_use arrays; /* of the parameters that are declared as arrays */
    bool gives_new_array;
    result_extents *extents;
} call_target;

/* A descriptor that starts with '(' names a method. Numbers start at 1, and the session owns all this. */
situ_status member_number(const host_thread *self, jclass type, const char *name, const char *descriptor,
                          jint *out);
situ_status member_field(const host_thread *self, jint number, const java_field **out);
situ_status member_method(const host_thread *self, jint number, const java_method **out);

/* The class is 0 for a static method or a constructor. */
situ_status member_target(const host_thread *self, jint number, uint16_t receiver_class,
                          const call_target **out);

bool member_takes_receiver(const java_method *method);

#endif
