/* NumPy's .npy format: a header, and then the elements of one array. */
#ifndef SITU_RUNTIME_ARRAYS_FORMATS_NPY_H
#define SITU_RUNTIME_ARRAYS_FORMATS_NPY_H

#include "runtime/arrays/files/file.h"
#include "runtime/arrays/formats/source.h"

enum { NPY_PREFIX_BYTES = 12, NPY_MAX_HEADER_BYTES = 1 << 20, NPY_MAX_WRITTEN_BYTES = 2048 };

/* These read a file that is all in this format, and one that is so in that place. */
situ_status npy_read(const array_file *file, const array_source *source, file_layout *out, situ_error *error);
situ_status npy_read_within(const array_file *file, byte_range place, file_layout *out, situ_error *error);

/* The bytes before the first element, from the first NPY_PREFIX_BYTES, or fewer if there are no more. */
situ_status npy_measure_header(const uint8_t *prefix, size_t size_bytes, size_t *header_bytes,
                               situ_error *error);

/* Takes all the bytes that npy_measure_header counted. The shape is measured. */
situ_status npy_parse_header(const uint8_t *header, size_t header_bytes, array_shape *shape,
                             situ_error *error);

/* Gives the header's size, a multiple of 64. */
size_t npy_format_header(const array_shape *shape, char header[NPY_MAX_WRITTEN_BYTES]);

#endif
