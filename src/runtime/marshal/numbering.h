/* Calls situ.internal.Numbering. A numbering is a global reference, NULL until something is added. */
#ifndef SITU_RUNTIME_MARSHAL_NUMBERING_H
#define SITU_RUNTIME_MARSHAL_NUMBERING_H

#include "runtime/core/session.h"

situ_status numbering_add(const host_thread *self, jobject *numbering, jobject object, size_t *number);
situ_status numbering_append(const host_thread *self, jobject *numbering, jobject object);

/* Gives -1 if the object was not added. */
situ_status numbering_find(const host_thread *self, jobject numbering, jobject object, jint *number);
situ_status numbering_get(const host_thread *self, jobject numbering, size_t number, jobject *out);
void numbering_release(const host_thread *self, jobject *numbering);

#endif
