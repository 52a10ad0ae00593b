/* The host's reads and writes of a resident array, and the points at which they are completed. */
#include <inttypes.h>
#include <string.h>

#include "arrays/npy.h"
#include "arrays/store.h"

static void report(const actor *self, counter_kind kind, uint64_t now, uint64_t *reported)
{
    if (now != *reported)
        counter_add(&self->session->counters, kind, now - *reported);
    *reported = now;
}

static situ_status leave(const actor *self, resident_array *array, situ_status status)
{
    const cache_counters *counted = cache_get_counters(array->cache);
    report(self, COUNTER_CACHE_HITS, counted->hits, &array->reported_hits);
    report(self, COUNTER_CACHE_MISSES, counted->misses, &array->reported_misses);
    recorder_cache(self->session->recorder, array->name, counted, &array->recorded);
    array->user = NULL;
    return status == SITU_OK ? SITU_OK : situ_error_prefix(self->error, "%s", array->name);
}

static situ_status announce_write(const actor *self, resident_array *array)
{
    if (!array->file || array->needs_sync)
        return SITU_OK;
    if (array->in_archive)
        return situ_fail(self->error, SITU_INVALID, "a member of a .npz file is read-only");
    SITU_TRY(parts_make_writable(&array->parts, self->error));
    array->needs_sync = true;
    return SITU_OK;
}

static situ_status check_value(const actor *self, const resident_array *array, uint64_t bits)
{
    int64_t value = element_signed(array->type, bits);
    if (!((uint64_t)value & element_refused_bits(array->type, array->shape.form)))
        return SITU_OK;
    return situ_fail(self->error, SITU_INVALID, "%" PRId64 " does not fit its elements, which are %s", value,
                     npy_name_type(array->shape.form).text);
}

situ_status array_get(const actor *self, resident_array *array, uint64_t position, uint64_t *bits)
{
    element_form form = array->shape.form;
    uint8_t stored[sizeof *bits];
    array->user = self;
    situ_status status = cache_read(array->cache, &array->segment, position * form.size_bytes, stored,
                                    form.size_bytes, self->error);
    if (status == SITU_OK)
        *bits = element_decode(form, stored);
    return leave(self, array, status);
}

static situ_status set(const actor *self, resident_array *array, uint64_t position, uint64_t bits)
{
    element_form form = array->shape.form;
    uint8_t stored[sizeof bits];
    element_encode(form, bits, stored);
    return cache_write(array->cache, &array->segment, position * form.size_bytes, stored, form.size_bytes,
                       self->error);
}

situ_status array_set(const actor *self, resident_array *array, uint64_t position, uint64_t bits)
{
    if (check_value(self, array, bits) != SITU_OK)
        return leave(self, array, self->error->status);
    return array_set_each(self, array, &(array_assignment){position, bits}, 1);
}

situ_status array_set_each(const actor *self, resident_array *array, const array_assignment *writes,
                           size_t count)
{
    array->user = self;
    situ_status status = announce_write(self, array);
    for (size_t i = 0; status == SITU_OK && i < count; i++)
        status = set(self, array, writes[i].position, writes[i].bits);
    return leave(self, array, status);
}

static situ_status set_run(const actor *self, resident_array *array, uint64_t position, size_t count,
                           const uint8_t *values)
{
    element_form own = element_native_form(array->type);
    if (element_is_native(array->type, array->shape.form))
        return cache_write(array->cache, &array->segment, position * own.size_bytes, values,
                           count * own.size_bytes, self->error);
    for (size_t i = 0; i < count; i++)
        SITU_TRY(set(self, array, position + i, element_decode(own, values + i * own.size_bytes)));
    return SITU_OK;
}

static size_t find_mark(const uint8_t *marks, size_t from, size_t count, uint8_t mark)
{
    const uint8_t *found = memchr(marks + from, mark, count - from);
    return found ? (size_t)(found - marks) : count;
}

situ_status array_set_marked(const actor *self, resident_array *array, uint64_t position, size_t count,
                             const void *values, const uint8_t *marks)
{
    size_t each = element_native_form(array->type).size_bytes;
    array->user = self;
    situ_status status = announce_write(self, array);
    for (size_t first = find_mark(marks, 0, count, 1); status == SITU_OK && first < count;) {
        size_t end = find_mark(marks, first, count, 0);
        status = set_run(self, array, position + first, end - first, (const uint8_t *)values + first * each);
        first = find_mark(marks, end, count, 1);
    }
    return leave(self, array, status);
}

bool array_peek(const resident_array *array, uint64_t position, size_t count, void *to)
{
    element_form form = array->shape.form, own = element_native_form(array->type);
    for (size_t done = 0; done < count;) {
        uint64_t offset = (position + done) * form.size_bytes;
        cache_view view;
        if (!cache_peek(array->cache, &array->segment, offset, &view))
            return false;
        size_t part = (view.offset + view.size_bytes - offset) / form.size_bytes;
        part = part < count - done ? part : count - done;
        element_convert(form, view.bytes + (offset - view.offset), own, (uint8_t *)to + done * own.size_bytes,
                        part);
        done += part;
    }
    return true;
}

static situ_status read_converted(const actor *self, const resident_array *array, const cache_piece *piece,
                                  size_t count, void *to)
{
    SITU_TRY(cache_read_bulk(array->cache, piece, 1, self->error));
    if (piece->data != to)
        element_convert(array->shape.form, piece->data, element_native_form(array->type), to, count);
    return SITU_OK;
}

static situ_status write_converted(const actor *self, resident_array *array, const cache_piece *piece,
                                   size_t count, const uint8_t *from)
{
    element_form own = element_native_form(array->type);
    if (piece->data != from) {
        for (size_t i = 0; i < count; i++)
            SITU_TRY(check_value(self, array, element_decode(own, from + i * own.size_bytes)));
        element_convert(own, from, array->shape.form, piece->data, count);
    }
    SITU_TRY(announce_write(self, array));
    return cache_write_bulk(array->cache, piece, 1, self->error);
}

static situ_status move_run(const actor *self, resident_array *array, bool is_write, uint64_t position,
                            size_t count, void *values)
{
    if (count == 0)
        return SITU_OK;
    size_t each = array->shape.form.size_bytes;
    bool is_native = element_is_native(array->type, array->shape.form);
    uint8_t *converted = is_native ? NULL : malloc(count * each);
    cache_piece piece = {&array->segment, position * each, is_native ? values : converted, count * each};
    if (!piece.data)
        return situ_fail_memory(self->error);
    array->user = self;
    situ_status status = is_write ? write_converted(self, array, &piece, count, values)
                                  : read_converted(self, array, &piece, count, values);
    free(converted);
    return leave(self, array, status);
}

situ_status array_read(const actor *self, resident_array *array, uint64_t position, size_t count, void *to)
{
    return move_run(self, array, false, position, count, to);
}

situ_status array_write(const actor *self, resident_array *array, uint64_t position, size_t count,
                        const void *from)
{
    return move_run(self, array, true, position, count, (void *)from);
}

static situ_status complete_writes(const actor *self, resident_array *array)
{
    SITU_TRY(cache_drain(array->cache, self->error));
    if (array->file_is_stale)
        SITU_TRY(store_save(self, array));
    array->file_is_stale = false;
    return SITU_OK;
}

situ_status array_fence(const actor *self, resident_array *array)
{
    array->user = self;
    return leave(self, array, complete_writes(self, array));
}

situ_status array_sync(const actor *self, resident_array *array)
{
    SITU_TRY(array_fence(self, array));
    if (array->needs_sync)
        SITU_TRY(leave(self, array, parts_sync(&array->parts, self->error)));
    array->needs_sync = false;
    return SITU_OK;
}

static situ_status lend_for_writing(const actor *self, resident_array *array)
{
    SITU_TRY(announce_write(self, array));
    SITU_TRY(cache_flush(array->cache, self->error));
    array->file_is_stale = array->file && array->shards && !array->shards_are_files;
    return SITU_OK;
}

situ_status array_lend(const actor *self, resident_array *array, bool writes)
{
    array->user = self;
    return leave(self, array,
                 writes ? lend_for_writing(self, array) : cache_drain(array->cache, self->error));
}
