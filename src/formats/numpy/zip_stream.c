#include "formats/numpy/zip_stream.h"

#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

enum { SHORT_READ_BYTES = 1024 };

/* libzip reads a few bytes at a time. Reads that follow each other fetch ever more. */
static bool stream_fill(zip_stream *from, uint64_t wanted_bytes)
{
    uint64_t skipped = from->position - from->buffered.address;
    if (skipped < from->buffered.size_bytes)
        return true;
    uint64_t readahead_bytes =
        skipped == from->buffered.size_bytes && skipped ? 2 * skipped : SHORT_READ_BYTES;
    uint64_t size_bytes = MIN(MAX(wanted_bytes, readahead_bytes), sizeof from->buffer);
    size_bytes = MIN(size_bytes, from->file.size_bytes - from->position);
    bool filled =
        reader_read(&from->file, from->position, from->buffer, size_bytes, &from->failure) == SITU_OK;
    from->buffered = (byte_range){from->position, filled ? size_bytes : 0};
    return filled;
}

static zip_int64_t stream_read(zip_stream *from, uint8_t *to, uint64_t size_bytes)
{
    from->last_read = from->position;
    size_bytes = MIN(size_bytes, from->file.size_bytes - from->position);
    for (uint64_t done = 0, part; done < size_bytes; done += part, from->position += part) {
        if (!stream_fill(from, size_bytes - done)) {
            zip_error_set(&from->zip_failure, ZIP_ER_READ, 0);
            return -1;
        }
        uint64_t skipped = from->position - from->buffered.address;
        part = MIN(size_bytes - done, from->buffered.size_bytes - skipped);
        memcpy(to + done, from->buffer + skipped, part);
    }
    return (zip_int64_t)size_bytes;
}

static zip_int64_t stream_seek(zip_stream *from, void *request, uint64_t size_bytes)
{
    zip_int64_t position = zip_source_seek_compute_offset(from->position, from->file.size_bytes, request,
                                                          size_bytes, &from->zip_failure);
    if (position < 0)
        return -1;
    from->position = (uint64_t)position;
    return 0;
}

static zip_int64_t stream_describe(const zip_stream *from, zip_stat_t *facts)
{
    zip_stat_init(facts);
    facts->size = from->file.size_bytes;
    facts->valid = ZIP_STAT_SIZE;
    return sizeof *facts;
}

zip_int64_t zip_stream_serve(void *context, void *data, zip_uint64_t size_bytes, zip_source_cmd_t command)
{
    zip_stream *from = context;
    switch (command) {
    case ZIP_SOURCE_READ:
        return stream_read(from, data, size_bytes);
    case ZIP_SOURCE_SEEK:
        return stream_seek(from, data, size_bytes);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)from->position;
    case ZIP_SOURCE_STAT:
        return stream_describe(from, data);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&from->zip_failure, data, size_bytes);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    default:
        return 0;
    }
}
