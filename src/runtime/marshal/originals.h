/* The objects of the host of which some device has a replica (replicas.h), found by their identity. */
#ifndef SITU_RUNTIME_MARSHAL_ORIGINALS_H
#define SITU_RUNTIME_MARSHAL_ORIGINALS_H

#include "runtime/core/session.h"

typedef struct original {
    jweak weak;
    jobject strong;
    uint32_t hash;
    uint32_t replica_count : 31, is_lasting : 1;
    struct replica *first; /* for replicas.c */
} original;

/* NULL if no device has the object. */
original *originals_find(const host_thread *self, jobject object);

/* Counts one more replica of the object, and one less. */
situ_status originals_add(const host_thread *self, jobject object, original **out);
void originals_remove(const host_thread *self, original *known);

/* From now on the object stays in memory, for as long as it has a replica. */
situ_status originals_make_lasting(const host_thread *self, original *known);

/* NULL once the host has collected it. */
jobject originals_object(const host_thread *self, const original *known);
bool originals_is_collected(const host_thread *self, const original *known);

#endif
