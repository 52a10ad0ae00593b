/* Calls situ.internal.Numbering. A numbering is a global reference, NULL until something is added. */
#ifndef SITU_OBJECTS_NUMBERING_H
#define SITU_OBJECTS_NUMBERING_H

#include "objects/session.h"

situ_status numbering_add(const actor *self, jobject *numbering, jobject object, size_t *number);
situ_status numbering_append(const actor *self, jobject *numbering, jobject object);

/* Gives -1 if the object was not added. */
situ_status numbering_find(const actor *self, jobject numbering, jobject object, jint *number);
situ_status numbering_get(const actor *self, jobject numbering, size_t number, jobject *out);
void numbering_release(const actor *self, jobject *numbering);

#endif
