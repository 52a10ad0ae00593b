/* Reads a decoded array as if it were a file of its elements. Any number of threads may at once. */
#ifndef SITU_FORMATS_DECODING_READING_H
#define SITU_FORMATS_DECODING_READING_H

#include "formats/decoding/decoded_array.h"

/*
 * The ranges count from `base`, and are whole elements of the array. Their data lies end to end. If they are
 * no part of a scan, their neighbours may be wanted again.
 */
situ_status decoded_array_read(decoded_array *self, uint64_t base, const byte_range *ranges, size_t count,
                               bool is_scan, uint8_t *to, situ_error *error);

#endif
