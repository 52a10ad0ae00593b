/* Tells the values that a deep copy need not copy. */
#ifndef SITU_RUNTIME_MARSHAL_PLAIN_VALUES_H
#define SITU_RUNTIME_MARSHAL_PLAIN_VALUES_H

#include "runtime/marshal/layout.h"

/*
 * Whether a deep copy may keep the object itself: it is a value that reaches nothing which can change. It is
 * false too for a box that Java does not cache, whose identity is not worth its memory.
 */
situ_status plain_values_test(const host_thread *self, jobject object, layout *shape, bool *out);

#endif
