/* A device's backtraces, as Java frames. */
#ifndef SITU_RUNTIME_MARSHAL_BACKTRACE_H
#define SITU_RUNTIME_MARSHAL_BACKTRACE_H

#include "runtime/core/remote.h"

typedef struct {
    uint64_t words[VM_MAX_TRACE_FRAMES];
    uint32_t count;
} backtrace;

/* Of a device that waits with a request. */
situ_status backtrace_take(const host_thread *self, remote *device, backtrace *out);

/* Appends the frames of a backtrace, innermost first. */
situ_status backtrace_frames(const host_thread *self, const remote *device, const uint64_t *words,
                             size_t count, java_frames *frames);

/*
 * A StackTraceElement[] of those frames, then the calling thread's. As HotSpot does, it leaves out hidden
 * frames and the making of an exception of the class `thrown`, which may be NULL.
 */
situ_status backtrace_elements(const host_thread *self, const remote *device, const uint64_t *words,
                               size_t count, const java_class *thrown, jobject *out);

/* "Class.method(File.java:line)" */
typedef struct {
    char text[SITU_MESSAGE_BYTES / 2];
} frame_name;

frame_name frame_name_of(java_frame frame);

/*
 * Names the innermost frame of the application's, or else the innermost. The text is empty if there is none.
 */
situ_status backtrace_place(const host_thread *self, const remote *device, const backtrace *trace,
                            frame_name *out);

#endif
