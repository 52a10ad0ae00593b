/*
 * A twin is a second copy of a watched object on its device, as it was when the two sides last agreed. With
 * it the device can tell which blocks a call has changed (vm/twins.c), and only those cross.
 */
#ifndef SITU_RUNTIME_SHARING_TWINS_H
#define SITU_RUNTIME_SHARING_TWINS_H

#include "runtime/marshal/watchlists.h"

typedef struct {
    watch *member;
    size_t start, end; /* in bytes from the object's start */
} changed_range;

typedef VECTOR(changed_range) changed_ranges;

/* Makes twins for the list's members, if that pays and they fit. The device has not written the list.
 */
situ_status twins_prepare(const host_thread *self, remote *device, watchlist *list);

/* Appends what has changed, and makes the twins equal again. */
situ_status twins_compare(const host_thread *self, remote *device, const watchlist *list,
                          changed_ranges *out);

/* Writes a range of a member's shadow to the device, and to its twin if it has one. */
situ_status twins_write(const host_thread *self, const remote *device, changed_range range);

void twins_release(watchlist *list);

/* Before the list frees its dropped members. */
void twins_tidy(watchlist *list);

#endif
