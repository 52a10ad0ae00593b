/*
 * A thread that runs the program's own code for a device, without the session's lock. That code may wait for
 * a lock or a class that another thread holds, while the other thread waits for the device.
 */
#ifndef SITU_OBJECTS_EXCURSION_H
#define SITU_OBJECTS_EXCURSION_H

#include "objects/session.h"

typedef struct excursion {
    struct excursion *next;
    const JNIEnv *owner;
    jobject thread;     /* global */
    jclass initialized; /* the class that it went to initialise, or NULL */
} excursion;

/* The first gives up the lock if it succeeds, and the second takes it again. */
situ_status excursion_begin(const actor *self, excursion *trip, jclass initialized);
void excursion_end(const actor *self, excursion *trip);

/* Whether the thread with that environment is on an excursion that waits for the calling thread. */
situ_status excursion_waits_for_caller(const actor *self, const JNIEnv *owner, bool *out);

#endif
