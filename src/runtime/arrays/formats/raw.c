#include "runtime/arrays/formats/raw.h"

#include <inttypes.h>

/* In a file that is all elements a row that is cut short counts, so that it is refused. */
static situ_status count_rows(array_shape *shape, uint64_t available_bytes, bool is_whole, situ_error *error)
{
    uint64_t row_bytes = shape_row_bytes(shape);
    shape->dimensions[0] = row_bytes ? (available_bytes + (is_whole ? row_bytes - 1 : 0)) / row_bytes : 0;
    return shape_measure(shape, error);
}

situ_status raw_read(const array_file *file, const array_source *source, file_layout *out, situ_error *error)
{
    bool is_whole = source->origin == ARRAY_RAW;
    array_source line = {.type = source->type, .dimensions = &(uint64_t){1}, .rank = 1};
    *out = (file_layout){.offset = source->offset_bytes};
    SITU_TRY(source_shape(source->rank ? source : &line, &out->shape, error));
    if (source->offset_bytes > file->size_bytes)
        return situ_fail(error, SITU_INVALID,
                         "it is cut short: it has %" PRIu64 " bytes, and the offset is %" PRIu64,
                         file->size_bytes, source->offset_bytes);
    uint64_t available_bytes = file->size_bytes - source->offset_bytes;
    if (source->rank == 0 || file->device != DEVICE_FILE_SHARED)
        SITU_TRY(count_rows(&out->shape, available_bytes, is_whole, error));
    if (is_whole && available_bytes > out->shape.size_bytes)
        return situ_fail(error, SITU_INVALID,
                         "its shape needs %" PRIu64 " bytes, and the file has %" PRIu64
                         "; if the rest is a header or other data, use openRawAt",
                         out->shape.size_bytes, available_bytes);
    return shape_check_size(&out->shape, available_bytes, error);
}
