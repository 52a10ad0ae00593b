/* Writes only what differs from an older copy, since other processes may be writing the elements in between.
 */
#ifndef SITU_RUNTIME_ARRAYS_FILES_CHANGES_H
#define SITU_RUNTIME_ARRAYS_FILES_CHANGES_H

#include "runtime/arrays/stores/store.h"

typedef struct {
    byte_range range; /* among the array's bytes */
    uint8_t *bytes;   /* the new ones, which it overwrites */
    const uint8_t *old;
    size_t unit_bytes; /* a unit is written whole; at most 4,096 */
} changed_bytes;

situ_status changes_write(const host_thread *self, const resident_array *array, const changed_bytes *changed,
                          store_mover *write);

#endif
