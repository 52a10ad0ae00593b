/* Lets libzip read an archive through a reader, in few reads. */
#ifndef SITU_FORMATS_NUMPY_ZIP_STREAM_H
#define SITU_FORMATS_NUMPY_ZIP_STREAM_H

#include <zip.h>

#include "base/range.h"
#include "formats/strided/reader.h"

enum { ZIP_STREAM_BUFFER_BYTES = 1 << 16 };

/* It is ready once `file` is set and the rest is zero. */
typedef struct {
    byte_reader file;
    uint64_t position;
    uint64_t last_read; /* where libzip's last read started */
    situ_error failure; /* of the reader, if it has failed */
    zip_error_t zip_failure;
    byte_range buffered;
    uint8_t buffer[ZIP_STREAM_BUFFER_BYTES];
} zip_stream;

/* A zip_source_callback, whose context is the stream. */
zip_int64_t zip_stream_serve(void *context, void *data, zip_uint64_t size_bytes, zip_source_cmd_t command);

#endif
