/* A variable of one file, or of many, as the elements of a Java type in row-major order. */
#ifndef SITU_FORMATS_DECODING_DECODED_ARRAY_H
#define SITU_FORMATS_DECODING_DECODED_ARRAY_H

#include "base/workers.h"
#include "formats/decoding/chunk_cache.h"
#include "formats/decoding/member_file.h"

typedef struct {
    arena memory;
    const char *path; /* or pattern */
    /* That of the first file, but with the array's shape and form. */
    variable description;
    member_file *files; /* in the order of their elements */
    size_t file_count;
    bool is_joined;
    file_stamp stamp; /* equal for opens that give the same elements; its size is unused */
    chunk_owner chunks;
    workers *pool; /* the process's */
} decoded_array;

/* Errors give the cause, and name a file only if it is one of a pattern's. */
situ_status decoded_array_open(const char *path, const decoding_request *request, decoded_array **out,
                               situ_error *error);
void decoded_array_close(decoded_array *self);

#endif
