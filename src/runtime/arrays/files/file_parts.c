/*
 * The array's bytes run through its parts in order, and each part knows where it ends among them. The shards
 * of an array are joined along the first dimension: files of 3 x 10 and 5 x 10 elements are an array of 8 x
 * 10.
 *
 * A request is cut at the ends of parts into excerpts. Those are sorted by file, so that each file gets one
 * message, in which the excerpts keep the order that the request gave them.
 */
#include "runtime/arrays/files/file_parts.h"

#include <string.h>

static bool has_same_rows(const array_shape *whole, const array_shape *shape)
{
    return shape->rank == whole->rank && element_forms_equal(shape->form, whole->form) &&
           memcmp(shape->dimensions + 1, whole->dimensions + 1,
                  (shape->rank - 1) * sizeof *shape->dimensions) == 0;
}

static situ_status stack(array_shape *whole, const array_file *file, const array_shape *shape, bool is_first,
                         situ_error *error)
{
    if (shape->rank == 0 || (shape->fortran_order && shape->rank > 1))
        return situ_fail(
            error, SITU_UNSUPPORTED,
            "shard %s: shards are joined along their first dimension, so each needs one, and C order",
            file->path);
    if (is_first) {
        *whole = *shape;
        return SITU_OK;
    }
    if (!has_same_rows(whole, shape))
        return situ_fail(error, SITU_INVALID,
                         "shard %s: its elements or later dimensions differ from those of shard 0",
                         file->path);
    if (__builtin_add_overflow(whole->dimensions[0], shape->dimensions[0], &whole->dimensions[0]))
        return situ_fail(error, SITU_LIMIT, "its shards have too many rows");
    return shape_measure(whole, error);
}

situ_status parts_append(file_part_list *parts, array_shape *whole, array_file *file, uint64_t offset,
                         const array_shape *shape, situ_error *error)
{
    uint64_t start = parts_size_bytes(parts);
    if (!vector_push(parts, (file_part){file, offset, shape_rows(shape), start + shape->size_bytes})) {
        file_close(file);
        return situ_fail_memory(error);
    }
    file->names_itself = file->device != DEVICE_FILE_SHARED;
    if (file->device != DEVICE_FILE_SHARED)
        return stack(whole, file, shape, parts->count == 1, error);
    *whole = *shape;
    return SITU_OK;
}

void parts_close(file_part_list *parts)
{
    VECTOR_EACH (part, parts)
        file_close(part->file);
    vector_release(parts);
}

static bool is_same_part(const file_part *one, const file_part *other)
{
    return one->offset == other->offset && one->end == other->end &&
           one->file->device == other->file->device &&
           file_identity_equals(one->file->handle->identity, other->file->handle->identity);
}

bool parts_are_same(const file_part_list *one, const file_part_list *other)
{
    for (size_t i = 0; one->count == other->count && i < one->count; i++)
        if (!is_same_part(&one->items[i], &other->items[i]))
            return false;
    return one->count == other->count;
}

const file_part *parts_find(const file_part_list *parts, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = parts->count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (offset < parts->items[middle].end)
            high = middle;
        else
            low = middle + 1;
    }
    return &parts->items[low];
}

static situ_status move_ranges(const file_part *part, bool is_write, const byte_range *ranges, size_t count,
                               uint8_t *data, situ_error *error)
{
    return is_write ? file_write_ranges(part->file, part->offset, ranges, count, data, error)
                    : file_read_ranges(part->file, part->offset, ranges, count, data, error);
}

/* What a request has of one range in one file. */
typedef struct {
    const file_part *part;
    byte_range range; /* from the part's first element */
    uint8_t *data;
} excerpt;

typedef VECTOR(excerpt) excerpt_list;

static bool cut(const file_part_list *parts, const cache_request *request, excerpt_list *out)
{
    uint8_t *data = request->data;
    for (const byte_range *range = request->ranges; range < request->ranges + request->range_count; range++) {
        for (uint64_t next = range->address, end = next + range->size_bytes; next < end;) {
            const file_part *part = parts_find(parts, next);
            uint64_t size_bytes = (end < part->end ? end : part->end) - next;
            if (!vector_push(out, (excerpt){part, {next - parts_start(parts, part), size_bytes}, data}))
                return false;
            data += size_bytes;
            next += size_bytes;
        }
    }
    return true;
}

/* By file, and then in the request's order. */
static int compare_excerpts(const void *left, const void *right)
{
    const excerpt *one = left, *other = right;
    if (one->part != other->part)
        return one->part < other->part ? -1 : 1;
    return (one->data > other->data) - (one->data < other->data);
}

/* The excerpts are of one file. `ranges` has room for them, and for their data after that. */
static situ_status move_excerpts(const excerpt *excerpts, size_t count, bool is_write, byte_range *ranges,
                                 situ_error *error)
{
    uint8_t *data = (uint8_t *)(ranges + count), *next = data;
    for (size_t i = 0; i < count; next += ranges[i++].size_bytes) {
        ranges[i] = excerpts[i].range;
        if (is_write)
            memcpy(next, excerpts[i].data, ranges[i].size_bytes);
    }
    SITU_TRY(move_ranges(excerpts->part, is_write, ranges, count, data, error));
    for (size_t i = 0; !is_write && i < count; data += ranges[i++].size_bytes)
        memcpy(excerpts[i].data, data, ranges[i].size_bytes);
    return SITU_OK;
}

static situ_status move_in_each(excerpt_list *excerpts, const cache_request *request, situ_error *error)
{
    if (!excerpts->count)
        return SITU_OK;
    byte_range *room = malloc(excerpts->count * sizeof *room + request->size_bytes);
    situ_status status = room ? SITU_OK : situ_fail_memory(error);
    qsort(excerpts->items, excerpts->count, sizeof(excerpt), compare_excerpts);
    for (size_t first = 0, end = 0; status == SITU_OK && first < excerpts->count; first = end) {
        while (end < excerpts->count && excerpts->items[end].part == excerpts->items[first].part)
            end++;
        status = move_excerpts(excerpts->items + first, end - first, request->is_write, room, error);
    }
    free(room);
    return status;
}

situ_status parts_move(const file_part_list *parts, const cache_request *request, situ_error *error)
{
    if (parts->count == 1)
        return move_ranges(parts->items, request->is_write, request->ranges, request->range_count,
                           request->data, error);
    excerpt_list excerpts = {0};
    situ_status status =
        cut(parts, request, &excerpts) ? move_in_each(&excerpts, request, error) : situ_fail_memory(error);
    vector_release(&excerpts);
    return status;
}
