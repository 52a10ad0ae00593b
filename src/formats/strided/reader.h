/* Bytes that can be read at any offset: those of a descriptor, of memory, or of a file on another machine. */
#ifndef SITU_FORMATS_STRIDED_READER_H
#define SITU_FORMATS_STRIDED_READER_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    /* Reads all of the bytes, or fails. */
    situ_status (*read)(void *context, uint64_t offset, void *to, size_t size_bytes, situ_error *error);
    void *context;
    uint64_t size_bytes;
} byte_reader;

/* What these point to outlives the reader. Any number of threads may read at once. */
byte_reader reader_of_descriptor(const int *descriptor, uint64_t size_bytes);
byte_reader reader_of_memory(const void *bytes, size_t size_bytes);

situ_status reader_read(const byte_reader *from, uint64_t offset, void *to, size_t size_bytes,
                        situ_error *error);

#endif
