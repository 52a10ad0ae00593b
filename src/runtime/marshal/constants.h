/*
 * A constant is an object of the host that a device has one lasting copy of: an enum, a Class, a string
 * literal, or anything that a static final field reaches.
 *
 * A singleton is an object in a static final field that code recognises by identity, like the marker in a
 * HashSet. In a deep copy, in either direction, it becomes the other side's own.
 */
#ifndef SITU_RUNTIME_MARSHAL_CONSTANTS_H
#define SITU_RUNTIME_MARSHAL_CONSTANTS_H

#include "runtime/core/remote.h"

/* Gives 0 if the device has no copy. */
situ_status constants_find(const host_thread *self, const remote *device, jobject object, vm_ref *out);

/* Records a copy that has just been made (pack_constant). */
situ_status constants_add(const host_thread *self, remote *device, jobject original, vm_ref copy);

/* Appends the copies. */
situ_status constants_list(const host_thread *self, const remote *device, reference_list *objects);

/* The device's Class object for a class. It is made if there is none. */
situ_status constants_mirror_of(const host_thread *self, remote *device, jclass mirrored, vm_ref *out);

/* Gives NULL if the object is no constant. */
situ_status constants_original(const host_thread *self, const remote *device, vm_ref object, jobject *out);

/* Learns the singletons of an initialised class and of its superclasses. */
situ_status constants_note_singletons(const host_thread *self, java_class *class);
situ_status constants_is_singleton(const host_thread *self, jobject object, bool *out);

#endif
