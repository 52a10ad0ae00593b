/* Reads and writes the fields of remote objects, through the cache. A volatile one is strict. */
#ifndef SITU_RUNTIME_CALLS_FIELD_H
#define SITU_RUNTIME_CALLS_FIELD_H

#include "runtime/core/session.h"

/* The field's type says which member of the value is used: `j` holds bits, `l` an object. */
situ_status field_get(const host_thread *self, jint field, uint64_t handle, jvalue *out);
situ_status field_set(const host_thread *self, jint field, uint64_t handle, jvalue value);

#endif
