/* Lists of objects that Java code has pinned, because it knows them by their references. */
#ifndef SITU_RUNTIME_CALLS_KEPT_H
#define SITU_RUNTIME_CALLS_KEPT_H

#include "runtime/core/session.h"

typedef struct kept_objects kept_objects;

/* Starts a list if there is none. All objects of a list are on one device. */
situ_status kept_add(const host_thread *self, kept_objects **list, uint64_t handle);
situ_status kept_free(kept_objects *list);

#endif
