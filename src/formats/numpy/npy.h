/* NumPy's .npy format: a header, and then the items of one array. */
#ifndef SITU_FORMATS_NUMPY_NPY_H
#define SITU_FORMATS_NUMPY_NPY_H

#include "formats/elements/shape.h"
#include "formats/numpy/npy_fields.h"
#include "formats/strided/reader.h"

enum { NPY_PREFIX_BYTES = 12, NPY_MAX_HEADER_BYTES = 1 << 20, NPY_MAX_WRITTEN_BYTES = 2048 };

typedef struct {
    array_shape shape; /* measured; unless the items are numbers, as if each were one byte */
    npy_item item;
    size_t size_bytes; /* before the first item */
    arena memory;
} npy_header;

/* From a file's first bytes. It may be cut short among them. */
bool npy_has_magic(const uint8_t *prefix, size_t size_bytes);
bool npy_is_pickle(const uint8_t *prefix, size_t size_bytes);

/*
 * Reads from the start, each byte once and in order, and makes sure that there are bytes for all items. The
 * caller releases the header, also after a failure.
 */
situ_status npy_header_read(const byte_reader *from, npy_header *out, situ_error *error);
void npy_header_release(npy_header *self);

/* For a name that is asked of a file with one array. */
situ_status npy_refuse_member(situ_error *error);

/* Gives the header's size, a multiple of 64. */
size_t npy_format_header(const array_shape *shape, char header[NPY_MAX_WRITTEN_BYTES]);

#endif
