/*
 * The cache through which the host reads and writes the fields of one device's objects. Whoever owns the
 * device may use it. It is flushed before the device is used for anything else (remote_acquire), so a call
 * sees all of the host's writes, and the host sees all of the call's.
 */
#ifndef SITU_RUNTIME_CALLS_FIELD_CACHE_H
#define SITU_RUNTIME_CALLS_FIELD_CACHE_H

#include "runtime/core/remote.h"

typedef struct {
    bool is_write, is_strict;
    uint64_t address;
    void *data;
    size_t size_bytes;
} field_access;

situ_status field_cache_access(const host_thread *self, remote *device, const field_access *access);

/* Completes the pending writes but, unlike remote_flush_fields, keeps what was read. */
situ_status field_cache_drain(const host_thread *self, remote *device);

/* Flushes the cache of every device. The caller owns none. */
situ_status field_cache_fence(const host_thread *self);

#endif
