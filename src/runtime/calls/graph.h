/* Deep copies between host and device. */
#ifndef SITU_RUNTIME_CALLS_GRAPH_H
#define SITU_RUNTIME_CALLS_GRAPH_H

#include "runtime/core/session.h"

situ_status graph_copy_to(const host_thread *self, jint device_number, jobject graph, jobject *proxy);
situ_status graph_fetch(const host_thread *self, uint64_t handle, jobject *out);

/* Also says which object each copy stands for, as Native.fetchParts describes. */
situ_status graph_fetch_parts(const host_thread *self, uint64_t handle, jobjectArray parts, jobject *out);

#endif
