/*
 * Writes only what differs from an older copy, since other processes may be writing the elements in between.
 */
#ifndef SITU_RUNTIME_ARRAYS_STORES_CHANGES_H
#define SITU_RUNTIME_ARRAYS_STORES_CHANGES_H

#include "cache/transport.h"

enum { CHANGES_BLOCK_BYTES = 4096 };

typedef struct {
    byte_range range; /* among the array's bytes */
    uint8_t *bytes;   /* the new ones, which it overwrites */
    const uint8_t *old;
    size_t unit_bytes; /* a unit is written whole; it divides CHANGES_BLOCK_BYTES */
} changed_bytes;

typedef situ_status changes_writer(void *context, const cache_request *request);

/* The writer reports its failures in the same error. */
situ_status changes_write(const changed_bytes *changed, changes_writer *write, void *context,
                          situ_error *error);

#endif
