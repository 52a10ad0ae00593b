/* The elements of a leased array that one device can use where they lie. */
#ifndef SITU_RUNTIME_ARRAYS_IN_PLACE_H
#define SITU_RUNTIME_ARRAYS_IN_PLACE_H

#include "runtime/arrays/array.h"

/* Positions count elements as they are stored. */
typedef struct {
    uint64_t first, end;
    uint64_t address; /* of the first, on the device */
} element_place;

typedef struct {
    VECTOR(element_place) places; /* in order, and none is empty */
    bool are_in_files;
} element_places;

/* `out` starts zeroed, and the caller releases it. The addresses hold until the array is closed. */
situ_status array_find_places(const resident_array *array, uint32_t device, element_places *out,
                              situ_error *error);

/* After a device has used places that are in files. Fails if one of those has become shorter. */
situ_status places_check_files(const host_thread *self, uint32_t device, const element_place *places,
                               size_t count);

#endif
