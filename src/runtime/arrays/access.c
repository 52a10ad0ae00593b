/*
 * An access has two steps. Values are converted between their Java type and the form in which they are
 * stored, unless the two are the same. The stored bytes then go through the array's own cache, or through a
 * common one (common_cache.c), where a run of them may fall into several files. So caches and stores never
 * see anything but the stored form.
 */
#include "runtime/arrays/access.h"

#include <inttypes.h>
#include <string.h>

#include "runtime/arrays/array_state.h"
#include "runtime/arrays/consistency.h"

/* A write that failed in the array's own cache goes on failing it, in a common one too. */
static situ_status prepare_write(const host_thread *self, resident_array *array)
{
    SITU_TRY(array_announce_write(self, array));
    if (array->common.cache)
        return cache_drain(array->own.cache, self->error);
    return store_reconcile(self, array->store, STORE_HOST_WILL_WRITE);
}

typedef enum { READ_CACHED, READ_BULK, WRITE_CACHED, WRITE_BULK } access_kind;

static situ_status use_cache(const host_thread *self, cache *used, access_kind kind, const cache_piece *piece)
{
    switch (kind) {
    case READ_CACHED:
        return cache_read(used, piece->segment, piece->offset, piece->data, piece->size_bytes, self->error);
    case WRITE_CACHED:
        return cache_write(used, piece->segment, piece->offset, piece->data, piece->size_bytes, self->error);
    default:
        return (kind == READ_BULK ? cache_read_bulk : cache_write_bulk)(used, piece, 1, self->error);
    }
}

static situ_status use_common(const host_thread *self, resident_array *array, access_kind kind,
                              uint64_t offset, uint8_t *data, size_t size_bytes)
{
    counted_cache *cached = array_cache(array);
    SITU_TRY(common_prepare_access(self, array->common.cache, kind >= WRITE_CACHED));
    for (size_t done = 0; done < size_bytes;) {
        array_file *file;
        byte_range range = common_locate(&array->common, offset + done, &file);
        if (kind >= WRITE_CACHED || !range.size_bytes)
            SITU_TRY(common_check_size(self, array->common.cache,
                                       parts_find(&array->store->files.parts, offset + done)->file));
        if (kind >= WRITE_CACHED)
            SITU_TRY(file_make_writable(file, self->error));
        size_t part = range.size_bytes < size_bytes - done ? range.size_bytes : size_bytes - done;
        SITU_TRY(use_cache(self, cached->cache, kind,
                           &(cache_piece){&cached->segment, range.address, data + done, part}));
        done += part;
    }
    return SITU_OK;
}

/* Moves elements in the form in which they are stored. */
static situ_status move(const host_thread *self, resident_array *array, access_kind kind, uint64_t position,
                        size_t count, void *stored)
{
    size_t each = array->shape.form.size_bytes;
    if (array->common.cache)
        return use_common(self, array, kind, position * each, stored, count * each);
    return use_cache(self, array->own.cache, kind,
                     &(cache_piece){&array->own.segment, position * each, stored, count * each});
}

static situ_status check_value(const host_thread *self, const resident_array *array, uint64_t bits)
{
    int64_t value = element_signed(array->type, bits);
    if (!((uint64_t)value & element_refused_bits(array->type, array->shape.form)))
        return SITU_OK;
    return situ_fail(self->error, SITU_INVALID, "%" PRId64 " does not fit its elements, which are %s", value,
                     element_name_form(array->shape.form).text);
}

situ_status array_get(const host_thread *self, resident_array *array, uint64_t position, uint64_t *bits)
{
    element_form form = array->shape.form;
    uint8_t stored[sizeof *bits];
    array->user = self;
    /* A DPU would take a transfer for each row of a column. */
    bool gathers_columns =
        !array->common.cache && self->session->facts.architecture != DEVICE_ARCHITECTURE_DPU;
    situ_status status =
        gathers_columns ? cache_read_element(array->own.cache, &array->own.segment,
                                             position * form.size_bytes, stored, form.size_bytes, self->error)
                        : move(self, array, READ_CACHED, position, 1, stored);
    if (status == SITU_OK)
        *bits = element_decode(form, stored);
    return array_end_call(self, array, status);
}

static situ_status set(const host_thread *self, resident_array *array, uint64_t position, uint64_t bits)
{
    element_form form = array->shape.form;
    uint8_t stored[sizeof bits];
    element_encode(form, bits, stored);
    return move(self, array, WRITE_CACHED, position, 1, stored);
}

situ_status array_set(const host_thread *self, resident_array *array, uint64_t position, uint64_t bits)
{
    if (check_value(self, array, bits) != SITU_OK)
        return array_end_call(self, array, self->error->status);
    return array_set_each(self, array, &(array_assignment){position, bits}, 1);
}

situ_status array_set_each(const host_thread *self, resident_array *array, const array_assignment *writes,
                           size_t count)
{
    array->user = self;
    situ_status status = prepare_write(self, array);
    for (size_t i = 0; status == SITU_OK && i < count; i++)
        status = set(self, array, writes[i].position, writes[i].bits);
    return array_end_call(self, array, status);
}

static situ_status set_run(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                           const uint8_t *values)
{
    element_form own = element_native_form(array->type);
    if (element_is_native(array->type, array->shape.form))
        return move(self, array, WRITE_CACHED, position, count, (void *)values);
    for (size_t i = 0; i < count; i++)
        SITU_TRY(set(self, array, position + i, element_decode(own, values + i * own.size_bytes)));
    return SITU_OK;
}

static size_t find_mark(const uint8_t *marks, size_t from, size_t count, uint8_t mark)
{
    const uint8_t *found = memchr(marks + from, mark, count - from);
    return found ? (size_t)(found - marks) : count;
}

situ_status array_set_marked(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                             const void *values, const uint8_t *marks)
{
    size_t each = element_native_form(array->type).size_bytes;
    array->user = self;
    situ_status status = prepare_write(self, array);
    for (size_t first = find_mark(marks, 0, count, 1); status == SITU_OK && first < count;) {
        size_t end = find_mark(marks, first, count, 0);
        status = set_run(self, array, position + first, end - first, (const uint8_t *)values + first * each);
        first = find_mark(marks, end, count, 1);
    }
    return array_end_call(self, array, status);
}

static bool peek_stored(const resident_array *array, uint64_t offset, uint8_t *to, size_t size_bytes)
{
    const counted_cache *cached = array_cache(array);
    for (size_t done = 0; done < size_bytes;) {
        array_file *file;
        byte_range range = array->common.cache ? common_locate(&array->common, offset + done, &file)
                                               : (byte_range){offset + done, size_bytes - done};
        cache_run held;
        if (!range.size_bytes || !cache_peek(cached->cache, &cached->segment, range.address, &held))
            return false;
        size_t part = held.offset + held.size_bytes - range.address;
        part = part < range.size_bytes ? part : range.size_bytes;
        part = part < size_bytes - done ? part : size_bytes - done;
        memcpy(to + done, held.bytes + (range.address - held.offset), part);
        done += part;
    }
    return true;
}

bool array_has_cached(const resident_array *array, uint64_t position)
{
    array = original_of(array);
    size_t each = array->shape.form.size_bytes;
    uint8_t stored[sizeof(uint64_t)];
    return peek_stored(array, position * each, stored, each);
}

uint64_t array_cache_messages(const resident_array *array)
{
    return cache_get_counters(array_cache(original_of(array))->cache)->messages;
}

static void note_copy(const resident_array *array, uint64_t offset, size_t size_bytes)
{
    const counted_cache *cached = array_cache(array);
    array_file *file;
    uint64_t address = array->common.cache ? common_locate(&array->common, offset, &file).address : offset;
    cache_note_read(cached->cache, &cached->segment, address, size_bytes);
}

bool array_peek(const resident_array *array, uint64_t position, size_t count, void *to)
{
    array = original_of(array);
    if (!cache_allows_copies(array_cache(array)->cache))
        return false;
    element_form form = array->shape.form;
    uint8_t stored[ARRAY_PEEK_BYTES];
    bool is_native = element_is_native(array->type, form);
    if (!peek_stored(array, position * form.size_bytes, is_native ? to : stored, count * form.size_bytes))
        return false;
    note_copy(array, position * form.size_bytes, count * form.size_bytes);
    if (!is_native)
        element_convert(form, stored, element_native_form(array->type), to, count);
    return true;
}

/* A run of elements, in Java's form and as stored. The two may be one buffer. */
typedef struct {
    uint64_t position;
    size_t count;
    uint8_t *values, *stored;
} element_run;

/* Short runs, such as the rows of a narrow table, would take a message each. */
static bool is_cached(const resident_array *array, const element_run *run)
{
    enum { MOST_CACHED_BYTES = 4096 };
    return run->count * array->shape.form.size_bytes <= MOST_CACHED_BYTES;
}

static situ_status read_converted(const host_thread *self, resident_array *array, const element_run *run)
{
    SITU_TRY(move(self, array, is_cached(array, run) ? READ_CACHED : READ_BULK, run->position, run->count,
                  run->stored));
    if (run->stored != run->values)
        element_convert(array->shape.form, run->stored, element_native_form(array->type), run->values,
                        run->count);
    return SITU_OK;
}

/* Some of a write that fails here may have been made, and no later call would tell. */
static situ_status write_converted(const host_thread *self, resident_array *array, const element_run *run)
{
    element_form own = element_native_form(array->type);
    if (run->stored != run->values) {
        for (size_t i = 0; i < run->count; i++)
            SITU_TRY(check_value(self, array, element_decode(own, run->values + i * own.size_bytes)));
        element_convert(own, run->values, array->shape.form, run->stored, run->count);
    }
    SITU_TRY(prepare_write(self, array));
    situ_status status = move(self, array, is_cached(array, run) ? WRITE_CACHED : WRITE_BULK, run->position,
                              run->count, run->stored);
    if (status != SITU_OK)
        array_note_lost_writes(array);
    return status;
}

static situ_status move_run(const host_thread *self, resident_array *array, bool is_write, uint64_t position,
                            size_t count, void *values)
{
    if (count == 0)
        return SITU_OK;
    bool is_native = element_is_native(array->type, array->shape.form);
    uint8_t *converted = is_native ? NULL : malloc(count * array->shape.form.size_bytes);
    element_run run = {position, count, values, is_native ? values : converted};
    if (!run.stored)
        return situ_fail_memory(self->error);
    array->user = self;
    situ_status status = (is_write ? write_converted : read_converted)(self, array, &run);
    free(converted);
    return array_end_call(self, array, status);
}

situ_status array_read(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                       void *to)
{
    return move_run(self, array, false, position, count, to);
}

situ_status array_write(const host_thread *self, resident_array *array, uint64_t position, size_t count,
                        const void *from)
{
    return move_run(self, array, true, position, count, (void *)from);
}
