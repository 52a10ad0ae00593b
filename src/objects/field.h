/* Reads and writes the fields of remote objects, through the cache. A volatile one is strict. */
#ifndef SITU_OBJECTS_FIELD_H
#define SITU_OBJECTS_FIELD_H

#include "objects/session.h"

/* The field's type says which member of the value is used: `j` holds bits, `l` an object. */
situ_status field_get(const actor *self, jint field, uint64_t handle, jvalue *out);
situ_status field_set(const actor *self, jint field, uint64_t handle, jvalue value);

#endif
