#include "arrays/parts.h"

#include <string.h>

static bool has_same_rows(const array_shape *whole, const array_shape *shape)
{
    return shape->rank == whole->rank && shape->form.kind == whole->form.kind &&
           shape->form.size_bytes == whole->form.size_bytes &&
           shape->form.big_endian == whole->form.big_endian &&
           memcmp(shape->dimensions + 1, whole->dimensions + 1,
                  (shape->rank - 1) * sizeof *shape->dimensions) == 0;
}

static situ_status stack(array_shape *whole, const array_file *file, const array_shape *shape,
                         situ_error *error)
{
    if (shape->rank == 0 || (shape->fortran_order && shape->rank > 1))
        return situ_fail(
            error, SITU_UNSUPPORTED,
            "shard %s: shards are joined along their first dimension, so each needs one, and C order",
            file->path);
    if (file->device == 0) {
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

situ_status parts_append(part_list *parts, array_shape *whole, array_file *file, uint64_t offset,
                         const array_shape *shape, situ_error *error)
{
    uint64_t start = parts->count ? parts->items[parts->count - 1].end : 0;
    if (!vector_push(parts, (array_part){file, offset, shape_rows(shape), start + shape->size_bytes})) {
        file_close(file);
        return situ_fail_memory(error);
    }
    if (file->device != FILE_SHARED)
        return stack(whole, file, shape, error);
    *whole = *shape;
    return SITU_OK;
}

void parts_close(part_list *parts)
{
    VECTOR_EACH (part, parts)
        file_close(part->file);
    vector_release(parts);
}

static bool is_same_part(const array_part *one, const array_part *other)
{
    return one->offset == other->offset && one->end == other->end &&
           one->file->device == other->file->device &&
           memcmp(&one->file->handle->identity, &other->file->handle->identity, sizeof(file_identity)) == 0;
}

bool parts_are_same(const part_list *one, const part_list *other)
{
    for (size_t i = 0; one->count == other->count && i < one->count; i++)
        if (!is_same_part(&one->items[i], &other->items[i]))
            return false;
    return one->count == other->count;
}

static situ_status map_all(const actor *self, const part_list *parts, array_shard *shards)
{
    uint64_t rows = 0;
    for (uint32_t i = 0; i < parts->count; rows += parts->items[i++].row_count) {
        shards[i] = (array_shard){.first_row = rows, .row_count = parts->items[i].row_count};
        SITU_TRY(file_address(parts->items[i].file, i, &shards[i].address, self->error));
        shards[i].address += parts->items[i].offset;
        session_lock(self->session);
        situ_status status = remote_numbered(self, i, &shards[i].device);
        session_unlock(self->session);
        SITU_TRY(status);
    }
    return SITU_OK;
}

situ_status parts_map(const actor *self, const part_list *parts, array_shard **out, size_t *count)
{
    array_shard *shards = calloc(parts->count, sizeof *shards);
    situ_status status = shards ? map_all(self, parts, shards) : situ_fail_memory(self->error);
    if (status != SITU_OK) {
        free(shards);
        return status;
    }
    *out = shards;
    *count = parts->count;
    return SITU_OK;
}

situ_status parts_make_writable(const part_list *parts, situ_error *error)
{
    VECTOR_EACH (part, parts)
        SITU_TRY(file_make_writable(part->file, error));
    return SITU_OK;
}

situ_status parts_sync(const part_list *parts, situ_error *error)
{
    VECTOR_EACH (part, parts)
        SITU_TRY(file_sync(part->file, error));
    return SITU_OK;
}

static situ_status move_ranges(const array_part *part, bool is_write, const byte_range *ranges, size_t count,
                               uint8_t *data, situ_error *error)
{
    return is_write ? file_write_ranges(part->file, part->offset, ranges, count, data, error)
                    : file_read_ranges(part->file, part->offset, ranges, count, data, error);
}

/* What a request has in one file: ranges that count from its first element, and their data end to end. */
typedef struct {
    byte_range *ranges;
    size_t count;
    uint8_t *data;
} excerpt;

static void cut(const cache_request *request, uint64_t start, uint64_t end, bool copies_out, excerpt *to)
{
    uint8_t *theirs = request->data, *ours = to->data;
    to->count = 0;
    for (const byte_range *range = request->ranges; range < request->ranges + request->range_count;
         theirs += range++->size_bytes) {
        uint64_t first = range->address > start ? range->address : start;
        uint64_t last = range->address + range->size_bytes < end ? range->address + range->size_bytes : end;
        if (first >= last)
            continue;
        to->ranges[to->count++] = (byte_range){first - start, last - first};
        if (copies_out)
            memcpy(theirs + (first - range->address), ours, last - first);
        else if (request->is_write)
            memcpy(ours, theirs + (first - range->address), last - first);
        ours += last - first;
    }
}

static situ_status move_in_each(const part_list *parts, const cache_request *request, excerpt *room,
                                situ_error *error)
{
    VECTOR_EACH (part, parts) {
        uint64_t start = part == parts->items ? 0 : part[-1].end;
        cut(request, start, part->end, false, room);
        if (room->count == 0)
            continue;
        SITU_TRY(move_ranges(part, request->is_write, room->ranges, room->count, room->data, error));
        if (!request->is_write)
            cut(request, start, part->end, true, room);
    }
    return SITU_OK;
}

situ_status parts_move(const part_list *parts, const cache_request *request, situ_error *error)
{
    if (parts->count == 1)
        return move_ranges(parts->items, request->is_write, request->ranges, request->range_count,
                           request->data, error);
    excerpt room = {.ranges = malloc(request->range_count * sizeof(byte_range) + request->size_bytes)};
    if (!room.ranges)
        return situ_fail_memory(error);
    room.data = (uint8_t *)(room.ranges + request->range_count);
    situ_status status = move_in_each(parts, request, &room, error);
    free(room.ranges);
    return status;
}
