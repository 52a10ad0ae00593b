/* Reads an array whose elements are stored as they are, at even distances along each dimension. */
#ifndef SITU_FORMATS_STRIDED_STRIDED_H
#define SITU_FORMATS_STRIDED_STRIDED_H

#include "formats/source/dataset.h"
#include "formats/strided/reader.h"

/* All of its elements lie within the bytes that are read, and no two overlap. */
typedef struct {
    array_shape shape; /* measured; its order does not count */
    uint64_t offset;   /* of the first element */
    uint64_t stride_bytes[ARRAY_MAX_RANK];
} strided_array;

/* Makes one dimension of those that continue each other. Runs stay the same, and take fewer reads. */
void strided_join(strided_array *array);

/* As read_run and read_chunk of a dataset. */
situ_status strided_read_run(const strided_array *array, const byte_reader *from, uint64_t first,
                             size_t count, chunk_workspace *room, uint8_t *to, situ_error *error);
situ_status strided_read_chunk(const strided_array *array, const byte_reader *from, const uint64_t *chunk,
                               const uint64_t *place, chunk_workspace *room, uint8_t *to, situ_error *error);

#endif
