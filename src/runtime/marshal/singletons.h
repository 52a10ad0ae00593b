/*
 * A singleton is an object in a static final field that code recognises by identity, like the marker in a
 * HashSet. In a deep copy, in either direction, it becomes the other side's own.
 */
#ifndef SITU_RUNTIME_MARSHAL_SINGLETONS_H
#define SITU_RUNTIME_MARSHAL_SINGLETONS_H

#include "runtime/core/session.h"

typedef enum { NO_SINGLETON, SINGLETON_OF_PLATFORM, SINGLETON_OF_APPLICATION } singleton_kind;

/* Learns the singletons of an initialised class and of its superclasses. */
situ_status singletons_note(const host_thread *self, java_class *class);

/* Before a deep copy. Learns those of any class that look like a marker (situ.internal.Sentinels). */
situ_status singletons_note_sentinels(const host_thread *self);
situ_status singletons_find(const host_thread *self, jobject object, singleton_kind *out);

#endif
