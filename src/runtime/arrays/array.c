/* Makes, opens and closes resident arrays. */
#include "runtime/arrays/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "device/files/shard_pattern.h"
#include "runtime/arrays/common_cache.h"
#include "runtime/arrays/files/process_exit.h"
#include "runtime/arrays/files/shard_listing.h"
#include "runtime/arrays/formats/format.h"
#include "runtime/arrays/formats/npy.h"
#include "runtime/arrays/stores/loaded_store.h"
#include "runtime/arrays/stores/store.h"

/* An array that is being made. */
typedef struct {
    const host_thread *user;
    resident_array *array;
    array_origin origin;
    const array_source *source;
} array_maker;

static void destroy(const host_thread *self, resident_array *array)
{
    common_leave(array);
    cache_destroy(array->own.cache);
    shards_destroy(self, array->shards, array->shard_count);
    parts_close(&array->parts);
    vector_release(&array->extents);
    free(array->loaded.agreed);
    free(array->name);
    free(array);
}

/* "IntArray[3, 4]", "IntArray 'a.npy'" or "IntArray 'a.npz' (x)". NULL when memory runs out. */
static char *make_name(element_type type, const array_source *source)
{
    char *name = NULL;
    size_t length;
    FILE *text = open_memstream(&name, &length);
    if (!text)
        return NULL;
    fputs(element_class_name(type), text);
    if (source->path) {
        fprintf(text, " '%s'", source->path);
        if (source->member)
            fprintf(text, " (%s)", source->member);
    } else {
        fputc('[', text);
        for (size_t i = 0; i < source->rank && i < ARRAY_MAX_RANK; i++)
            fprintf(text, "%s%" PRIu64, i ? ", " : "", source->dimensions[i]);
        fputc(']', text);
    }
    fclose(text);
    return name;
}

static situ_status spread(const host_thread *self, resident_array *array)
{
    return shards_create(self, &array->shape, &array->shards, &array->shard_count);
}

static bool devices_read_files(const host_thread *self)
{
    return self->session->facts.architecture != DEVICE_ARCHITECTURE_DPU;
}

static situ_status create_part(const array_maker *self, resident_array *part,
                               const device_file_request *request)
{
    situ_error *error = self->user->error;
    SITU_TRY(layout_take_shape(self->user, part, self->source));
    if (request->device != DEVICE_FILE_SHARED) {
        uint64_t rows = part->shape.dimensions[0], count = self->user->session->facts.count;
        uint64_t each = (rows + count - 1) / count, first = request->device * each;
        uint64_t left = rows > first ? rows - first : 0;
        part->shape.dimensions[0] = left < each ? left : each;
        SITU_TRY(shape_measure(&part->shape, error));
    }
    char header[NPY_MAX_WRITTEN_BYTES];
    part->file_offset = npy_format_header(&part->shape, header);
    SITU_TRY(draft_add(self->array->draft, request->device, request->path,
                       part->file_offset + part->shape.size_bytes, &part->file, error));
    return file_write(part->file, 0, header, part->file_offset, error);
}

static situ_status open_part(const array_maker *self, resident_array *part,
                             const device_file_request *request)
{
    SITU_TRY(drafts_open(self->user->session->devices, *request, &part->file, self->user->error));
    return layout_read(self->user, part, self->origin, self->source);
}

/* Sets `is_missing` if the failure is that there is no such file. */
static situ_status add_part(const array_maker *self, const device_file_request *request, bool *is_missing)
{
    resident_array *array = self->array, part = {.type = array->type};
    situ_error *error = self->user->error;
    situ_status status = (self->origin == ARRAY_CREATED ? create_part : open_part)(self, &part, request);
    *is_missing = status == SITU_NOT_FOUND && !part.file;
    if (status != SITU_OK) {
        if (request->device != DEVICE_FILE_SHARED && strncmp(error->message, "shard ", strlen("shard ")) != 0)
            situ_error_prefix(error, "shard %s", request->path);
        file_close(part.file);
        return status;
    }
    array->in_archive |= part.in_archive;
    return parts_append(&array->parts, &array->shape, part.file, part.file_offset, &part.shape, error);
}

static situ_status add_shard(const array_maker *self, const shard_listing *listing, uint64_t number,
                             bool *is_missing)
{
    char *path = pattern_path(self->source->path, number);
    device_file_request request = {.path = path};
    shard_listing_place(listing, number, &request);
    situ_status status = path ? add_part(self, &request, is_missing) : situ_fail_memory(self->user->error);
    free(path);
    return status;
}

/* Past the shards that the listing found, there may be some that this program has created and not closed. */
static situ_status add_found_shards(const array_maker *self, const shard_listing *listing)
{
    situ_status status = SITU_OK;
    bool is_missing = false;
    uint64_t count = 0;
    while ((status = add_shard(self, listing, count, &is_missing)) == SITU_OK)
        count++;
    if (is_missing && count + 1 < shard_listing_end(listing))
        return situ_error_prefix(self->user->error, "its shards go up to %" PRIu64 ", with a gap",
                                 shard_listing_end(listing) - 1);
    return is_missing && count > 0 && count >= shard_listing_end(listing) ? SITU_OK : status;
}

static situ_status add_shards(const array_maker *self)
{
    device_set *set = self->user->session->devices;
    shard_listing listing = {.device_count = self->user->session->facts.count};
    size_t count = listing.device_count;
    if (self->origin != ARRAY_CREATED)
        SITU_TRY(drafts_count_shards(set, self->source->path, &count, self->user->error));
    for (size_t number = 0; number < count; number++)
        SITU_TRY(add_shard(self, &listing, number, &(bool){false}));
    if (count)
        return SITU_OK;
    situ_status status = shard_listing_make(set, self->source->path, 0, &listing, self->user->error);
    if (status == SITU_OK)
        status = add_found_shards(self, &listing);
    shard_listing_release(&listing);
    return status;
}

/* Another process that replaces the shards takes shard 0 away first (replacement.c). */
static situ_status check_not_replaced(const array_maker *self)
{
    const array_file *first = self->array->parts.items[0].file;
    array_file *again;
    SITU_TRY(drafts_open(self->user->session->devices,
                         (device_file_request){.path = first->path, .device = first->device}, &again,
                         self->user->error));
    bool is_same = file_identity_equals(first->handle->identity, again->handle->identity);
    file_close(again);
    return is_same ? SITU_OK
                   : situ_fail(self->user->error, SITU_UNAVAILABLE,
                               "its shards were replaced while they were being opened");
}

static situ_status add_parts(const array_maker *self)
{
    resident_array *array = self->array;
    bool is_sharded = path_is_pattern(self->source->path);
    device_file_request whole = {.path = self->source->path, .device = DEVICE_FILE_SHARED};
    SITU_TRY(is_sharded ? add_shards(self) : add_part(self, &whole, &(bool){false}));
    if (is_sharded && self->origin != ARRAY_CREATED)
        SITU_TRY(check_not_replaced(self));
    SITU_TRY(extents_list(&array->parts, &array->extents, self->user->error));
    array->file = array->parts.items[0].file;
    array->file_offset = array->parts.items[0].offset;
    array->shards_are_files = is_sharded && devices_read_files(self->user);
    return array->shards_are_files ? parts_map(self->user, &array->parts, &array->shards, &array->shard_count)
                                   : SITU_OK;
}

/* The shards come first, so that an array that does not fit takes no disk space. */
static situ_status create(const array_maker *self)
{
    const host_thread *user = self->user;
    resident_array *array = self->array;
    SITU_TRY(layout_take_shape(user, array, self->source));
    if (!devices_read_files(user))
        SITU_TRY(spread(user, array));
    array->was_written = array->needs_sync = true;
    SITU_TRY(
        draft_begin(user->session->devices, array->name, self->source->path, &array->draft, user->error));
    SITU_TRY(add_parts(self));
    return loaded_start_with_zeros(user, array);
}

static situ_status check_rows(const array_maker *self)
{
    const array_source *source = self->source;
    const resident_array *array = self->array;
    if (!source->rank || array->shape.dimensions[0] == source->dimensions[0])
        return SITU_OK;
    return situ_fail(self->user->error, SITU_INVALID,
                     "its shape has %" PRIu64 " rows, but its %zu shards have %" PRIu64,
                     source->dimensions[0], array->parts.count, array->shape.dimensions[0]);
}

static situ_status make_storage(const array_maker *self)
{
    switch (self->origin) {
    case ARRAY_ALLOCATED:
        SITU_TRY(layout_take_shape(self->user, self->array, self->source));
        return spread(self->user, self->array);
    case ARRAY_CREATED:
        return create(self);
    default:
        SITU_TRY(add_parts(self));
        return self->origin == ARRAY_OPENED ? SITU_OK : check_rows(self);
    }
}

static situ_status make(const array_maker *self)
{
    resident_array *array = self->array;
    SITU_TRY(process_exit_watch(self->user->error));
    SITU_TRY(make_storage(self));
    cache_transport transport = store_transport(array);
    SITU_TRY(counted_cache_fit(self->user, &array->own, &transport, array->shape.size_bytes));
    return array->draft ? draft_publish(array->draft, self->user->error) : SITU_OK;
}

situ_status array_make(const host_thread *self, element_type type, array_origin origin,
                       const array_source *source, resident_array **out)
{
    resident_array *array = calloc(1, sizeof *array);
    if (!array || !(array->name = make_name(type, source))) {
        free(array);
        return situ_fail_memory(self->error);
    }
    array->type = type;
    if (make(&(array_maker){self, array, origin, source}) == SITU_OK) {
        *out = array;
        return SITU_OK;
    }
    situ_status status = situ_error_prefix(self->error, "%s", array->name);
    draft *unfinished = array->draft;
    destroy(self, array);
    if (unfinished)
        draft_discard(unfinished);
    return status;
}

situ_status array_load(const host_thread *self, resident_array *array)
{
    if (devices_read_files(self) || array->shards)
        return SITU_OK;
    if (spread(self, array) != SITU_OK || loaded_start_from_file(self, array) != SITU_OK)
        return situ_error_prefix(self->error, "%s", array->name);
    return SITU_OK;
}

situ_status array_allocate(const host_thread *self, element_type type, const uint64_t *dimensions,
                           size_t rank, resident_array **out)
{
    return array_make(self, type, ARRAY_ALLOCATED, &(array_source){.dimensions = dimensions, .rank = rank},
                      out);
}

bool array_is_same(const resident_array *one, const resident_array *other)
{
    return one->file && one->type == other->type && shape_equals(&one->shape, &other->shape) &&
           parts_are_same(&one->parts, &other->parts);
}

bool array_overlaps(const resident_array *one, const resident_array *other)
{
    return extents_overlap(&one->extents, &other->extents);
}

situ_status array_close(const host_thread *self, resident_array *array)
{
    situ_status status = array->file ? array_sync(self, array) : SITU_OK;
    destroy(self, array);
    return status;
}
