/*
 * A run of elements in row-major order is cut at the ends of files, and then into boxes: the rest of a line,
 * the rest of a plane, and so on up, and down again at its other end. Each box meets some chunks, and what it
 * has of one is a *portion*. Portions whose chunks are at hand are copied at once, and the others are then
 * decoded on all cores. A file without chunks is read in portions of a fixed length.
 */
#include "formats/decoding/reading.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "formats/decoding/buffers.h"

enum { PLAIN_PORTION_BYTES = 256 << 10, MOST_WAITING_PORTIONS = 4096 };

/* Its box is a run of whole steps along one dimension, at one index of each dimension before that. */
typedef struct {
    member_file *file;
    uint64_t first, length; /* of the box, in the file's elements */
    uint64_t ordinal;       /* of the chunk, among those that the box meets */
    uint8_t *to;            /* of the box */
} portion;

/* All of it counts elements. */
typedef struct {
    chunk_read read;
    const portion *source;
    uint64_t chunks_met; /* by the whole box */
    uint64_t place[ARRAY_MAX_RANK], lengths[ARRAY_MAX_RANK];
    uint64_t chunk_strides[ARRAY_MAX_RANK], strides[ARRAY_MAX_RANK];
    uint64_t first; /* in the file */
} located_portion;

typedef struct {
    decoded_array *array;
    bool is_scan;
    VECTOR(portion) waiting;
    situ_error *error;
} array_reader;

static size_t value_bytes(const member_file *file)
{
    return element_native_form(file->values.type).size_bytes;
}

static situ_status name_chunk(const located_portion *self, situ_error *error)
{
    const member_file *file = self->source->file;
    uint64_t start[ARRAY_MAX_RANK];
    for (size_t i = 0; i < file->rank; i++)
        start[i] = self->place[i] * file->chunk[i];
    return situ_error_prefix(error, "the chunk at [%s]", shape_describe(start, file->rank).text);
}

static situ_status decode(const chunk_read *read, chunk_workspace *room, uint8_t *to, situ_error *error)
{
    const located_portion *self = (const located_portion *)read;
    return member_file_read_chunk(self->source->file, self->place, room, to, error) == SITU_OK
               ? SITU_OK
               : name_chunk(self, error);
}

/* The last dimensions, in which the portion has no gaps on either side, are converted as one line. */
static void take(const chunk_read *read, const uint8_t *from)
{
    const located_portion *self = (const located_portion *)read;
    const member_file *file = self->source->file;
    size_t from_bytes = file->values.stored.size_bytes, to_bytes = value_bytes(file), outer = file->rank;
    uint64_t line = 1, indexes[ARRAY_MAX_RANK];
    while (outer && self->chunk_strides[outer - 1] == line && self->strides[outer - 1] == line)
        line *= self->lengths[--outer];
    memset(indexes, 0, outer * sizeof *indexes);
    uint8_t *to = self->source->to + (self->first - self->source->first) * to_bytes;
    for (bool is_left = true, is_copy = conversion_is_copy(&file->values); is_left;) {
        if (is_copy)
            memcpy(to, from, line * to_bytes);
        else
            conversion_apply(&file->values, from, line, to);
        size_t d = outer;
        for (; d && ++indexes[d - 1] == self->lengths[d - 1]; indexes[--d] = 0) {
            from -= (self->lengths[d - 1] - 1) * self->chunk_strides[d - 1] * from_bytes;
            to -= (self->lengths[d - 1] - 1) * self->strides[d - 1] * to_bytes;
        }
        if ((is_left = d > 0)) {
            from += self->chunk_strides[d - 1] * from_bytes;
            to += self->strides[d - 1] * to_bytes;
        }
    }
}

static void locate(const array_reader *reader, const portion *source, located_portion *out)
{
    const member_file *file = source->file;
    uint64_t stride = 1, chunk_stride = 1, grid_stride = 1, number = 0, ordinal = source->ordinal;
    uint64_t span_first = 0, span_last = 0, taken = 1, useful = 1;
    bool reaches_end = true;
    out->source = source;
    out->chunks_met = 1;
    out->first = 0;
    for (size_t d = file->rank; d-- > 0;) {
        uint64_t size = file->dimensions[d], chunk = file->chunk[d];
        uint64_t low = source->first / stride % size,
                 high = (source->first + source->length - 1) / stride % size;
        uint64_t met = high / chunk - low / chunk + 1, start = (low / chunk + ordinal % met) * chunk;
        uint64_t first = low > start ? low : start, end = number_lesser(start + chunk, size);
        out->place[d] = start / chunk;
        out->lengths[d] = number_lesser(high + 1, end) - first;
        out->strides[d] = stride;
        out->chunk_strides[d] = chunk_stride;
        out->chunks_met *= met;
        out->first += first * stride;
        number += out->place[d] * grid_stride;
        span_first += (first - start) * chunk_stride;
        span_last += (first - start + out->lengths[d] - 1) * chunk_stride;
        taken *= out->lengths[d];
        useful *= end - start;
        reaches_end &= high + 1 >= end;
        ordinal /= met;
        stride *= size;
        chunk_stride *= chunk;
        grid_stride *= (size + chunk - 1) / chunk;
    }
    size_t each_bytes = file->values.stored.size_bytes;
    out->read = (chunk_read){&reader->array->chunks,
                             file->first_chunk + number,
                             file->chunk_bytes,
                             useful * each_bytes,
                             {span_first * each_bytes, (span_last - span_first + 1) * each_bytes},
                             taken * each_bytes,
                             reaches_end,
                             reader->is_scan,
                             file->rank > 1 && file->chunk[0] > 1,
                             decode,
                             take};
}

static situ_status read_plain(const portion *self, situ_error *error)
{
    member_file *file = self->file;
    if (conversion_is_copy(&file->values))
        return member_file_read_run(file, self->first, self->length, self->to, error);
    uint8_t *stored = buffers_take(PLAIN_PORTION_BYTES);
    situ_status status = stored ? member_file_read_run(file, self->first, self->length, stored, error)
                                : situ_fail_memory(error);
    if (status == SITU_OK)
        conversion_apply(&file->values, stored, self->length, self->to);
    buffers_give(stored, PLAIN_PORTION_BYTES);
    return status;
}

static situ_status name_file(const array_reader *self, const portion *failed, situ_error *error)
{
    return self->array->is_joined ? situ_error_prefix(error, "%s", failed->file->path) : error->status;
}

static situ_status read_waiting(void *context, size_t item, situ_error *error)
{
    const array_reader *self = context;
    const portion *source = &self->waiting.items[item];
    located_portion located;
    if (source->file->chunk)
        locate(self, source, &located);
    situ_status status =
        source->file->chunk ? chunk_cache_read(&located.read, NULL, error) : read_plain(source, error);
    return status == SITU_OK ? SITU_OK : name_file(self, source, error);
}

static situ_status read_all_waiting(array_reader *self)
{
    size_t count = self->waiting.count;
    self->waiting.count = 0;
    return workers_try(self->array->pool, count, read_waiting, self, self->error);
}

static situ_status add_waiting(array_reader *self, portion added)
{
    if (!vector_push(&self->waiting, added))
        return situ_fail_memory(self->error);
    return self->waiting.count < MOST_WAITING_PORTIONS ? SITU_OK : read_all_waiting(self);
}

static situ_status read_box(array_reader *self, portion box)
{
    located_portion located;
    bool is_missing;
    do {
        locate(self, &box, &located);
        situ_status status = chunk_cache_read(&located.read, &is_missing, self->error);
        if (status != SITU_OK)
            return name_file(self, &box, self->error);
        if (is_missing)
            SITU_TRY(add_waiting(self, box));
    } while (++box.ordinal < located.chunks_met);
    return SITU_OK;
}

/* Of the largest box that starts a run. */
static uint64_t box_length(const member_file *file, uint64_t first, uint64_t length)
{
    uint64_t step = 1;
    for (size_t d = file->rank; d-- > 0; step *= file->dimensions[d]) {
        uint64_t whole = step * file->dimensions[d];
        if (first % whole || length < whole)
            return number_lesser(length, whole - first % whole) / step * step;
    }
    return step;
}

/* The one with that element. */
static member_file *file_at(const decoded_array *array, uint64_t element)
{
    size_t low = 0;
    for (size_t high = array->file_count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (element < array->files[middle].first_element + array->files[middle].length)
            high = middle;
        else
            low = middle + 1;
    }
    return &array->files[low];
}

static situ_status read_run(array_reader *self, uint64_t first, uint64_t end, uint8_t *to)
{
    while (first < end) {
        member_file *file = file_at(self->array, first);
        portion next = {file, first - file->first_element, .to = to};
        uint64_t length = number_lesser(end - first, file->length - next.first);
        next.length = file->chunk
                          ? box_length(file, next.first, length)
                          : number_lesser(length, PLAIN_PORTION_BYTES / file->values.stored.size_bytes);
        SITU_TRY((file->chunk ? read_box : add_waiting)(self, next));
        first += next.length;
        to += next.length * value_bytes(file);
    }
    return SITU_OK;
}

static situ_status read_ranges(array_reader *self, uint64_t base, const byte_range *ranges, size_t count,
                               uint8_t *to)
{
    const array_shape *shape = &self->array->description.shape;
    size_t each_bytes = shape->form.size_bytes;
    for (const byte_range *range = ranges; range < ranges + count; to += range++->size_bytes) {
        uint64_t start = base + range->address;
        if (range->size_bytes > shape->size_bytes || start > shape->size_bytes - range->size_bytes ||
            (start | range->size_bytes) % each_bytes)
            return situ_fail(self->error, SITU_INVALID,
                             "%" PRIu64 " bytes at %" PRIu64 " are not its elements", range->size_bytes,
                             start);
        SITU_TRY(read_run(self, start / each_bytes, (start + range->size_bytes) / each_bytes, to));
    }
    return read_all_waiting(self);
}

situ_status decoded_array_read(decoded_array *self, uint64_t base, const byte_range *ranges, size_t count,
                               bool is_scan, uint8_t *to, situ_error *error)
{
    array_reader reader = {self, is_scan, .error = error};
    situ_status status = read_ranges(&reader, base, ranges, count, to);
    vector_release(&reader.waiting);
    return status;
}
