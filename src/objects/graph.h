/* Deep copies between host and device. */
#ifndef SITU_OBJECTS_GRAPH_H
#define SITU_OBJECTS_GRAPH_H

#include "objects/session.h"

situ_status graph_copy_to(const actor *self, jint device_number, jobject graph, jobject *proxy);
situ_status graph_fetch(const actor *self, uint64_t handle, jobject *out);

#endif
