/* Binds a nest to what its loop was entered with: follows fields, checks assumptions and measures arrays. */
#ifndef SITU_RUNTIME_OFFLOAD_FRAME_H
#define SITU_RUNTIME_OFFLOAD_FRAME_H

#include "runtime/offload/array_operand.h"

/* The Java classes and methods that frames use. */
typedef struct {
    jclass host_arrays, lease_class, resident;
    jmethodID dimension, element, ints, are_apart, resident_bytes, complete_calls, lease_new, pointers, lease,
        close;
} nest_frame_bridge;

situ_status nest_frame_bridge_open(JNIEnv *env, nest_frame_bridge *out, situ_error *error);

/* It holds local references, and the locks of the resident arrays. The session's lock is not held. */
typedef struct {
    const host_thread *user;
    const nest_frame_bridge *java;
    const nest *source;
    jlongArray bits; /* the locals */
    jobjectArray references;

    /* The rest is the frame's own. */
    arena memory;
    uint64_t *inputs;
    jobject *objects; /* for each input */
    array_operand *arrays;
    array_binding *bindings;
    jobject lease;
} nest_frame;

/* SITU_UNSUPPORTED says why the loop must run as it is. The caller releases the frame in any case. */
situ_status nest_frame_bind(nest_frame *self);
void nest_frame_release(nest_frame *self);

/* Makes the arrays ready for kernels that write those that are marked. SITU_UNSUPPORTED if it cannot. */
situ_status nest_frame_lease(nest_frame *self, const bool *is_written);

/* Sets the locals and fields that the part, which is the nest, what a split left of it or its last phase, has
 * changed. */
situ_status nest_frame_advance(const nest_frame *self, const nest *part, const uint64_t *variables);

#endif
