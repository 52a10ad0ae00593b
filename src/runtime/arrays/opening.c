/*
 * Each file is opened, has its header read by its format, and adds its rows to the array's shape. One whose
 * elements cannot be used in place is opened again, to be decoded by the device that has it. A node saves
 * that round trip by decoding at once what is no file of NumPy's.
 *
 * A pattern such as "a-{node}.npy" names shards with the numbers 0, 1, 2 and so on. A created array has one
 * on each device. For an array that is opened, the devices first list those that they can see. Shard 0 is
 * then opened, and after it the others in groups, until one is missing, which must be past the last that was
 * listed. At the end shard 0 is opened again: if it is still the same file, no other process has replaced the
 * shards meanwhile.
 */
#include "runtime/arrays/opening.h"

#include <inttypes.h>

#include "device/files/shard_pattern.h"
#include "formats/numpy/npy.h"
#include "runtime/arrays/files/shard_listing.h"
#include "runtime/arrays/formats/format.h"

typedef struct {
    const host_thread *user;
    const array_source *source;
    draft *unfinished; /* NULL unless the files are created */
    array_shape *shape;
    file_set *files;
    decoding_request decoding;
} file_opener;

static situ_status create_part(const file_opener *self, const device_file_request *request, array_file **file,
                               file_layout *layout)
{
    situ_error *error = self->user->error;
    array_shape *shape = &layout->shape;
    SITU_TRY(source_shape(self->source, shape, error));
    if (request->device != DEVICE_FILE_SHARED) {
        uint64_t rows = shape->dimensions[0], count = self->user->session->facts.count;
        uint64_t each = (rows + count - 1) / count, first = request->device * each;
        uint64_t left = rows > first ? rows - first : 0;
        shape->dimensions[0] = left < each ? left : each;
        SITU_TRY(shape_measure(shape, error));
    }
    char header[NPY_MAX_WRITTEN_BYTES];
    layout->offset = npy_format_header(shape, header);
    SITU_TRY(draft_add(self->unfinished, request->device, request->path, layout->offset + shape->size_bytes,
                       file, error));
    return file_write(*file, 0, header, layout->offset, error);
}

static situ_status take_description(const file_opener *self, const device_file *handle, file_layout *layout)
{
    file_set *files = self->files;
    variable *found = ARENA_NEW(&files->memory, variable, 1);
    if (!found)
        return situ_fail_memory(self->user->error);
    SITU_TRY(variable_unpack(handle->description, handle->description_bytes, &files->memory, found,
                             self->user->error));
    if (found->refusal || !element_forms_equal(found->shape.form, element_native_form(self->source->type)))
        return situ_fail(self->user->error, SITU_DEVICE_FAULT, "its description is garbled");
    files->description = files->description ? files->description : found;
    *layout = (file_layout){
        found->shape, .read_only_reason = "this format is read-only; create a .npy file and copy into that"};
    if (self->source->join != JOIN_NONE)
        layout->read_only_reason =
            "an array of many files is read-only; create a .npy file and copy into that";
    return SITU_OK;
}

static situ_status open_decoded(const file_opener *self, device_file_request request, array_file **file,
                                file_layout *layout)
{
    request.decoding = &self->decoding;
    request.may_be_plain = false;
    SITU_TRY(file_open(self->user->session->devices, request.path, &request, file, self->user->error));
    return take_description(self, (*file)->handle, layout);
}

static device_file_request request_for(const file_opener *self, const char *path)
{
    bool tells_format = self->source->origin == ARRAY_OPENED;
    return (device_file_request){.path = path,
                                 .device = DEVICE_FILE_SHARED,
                                 .decoding = tells_format ? &self->decoding : NULL,
                                 .may_be_plain = tells_format};
}

/* Goes on from the status of the first open. */
static situ_status read_part(const file_opener *self, const device_file_request *request, situ_status status,
                             array_file **file, file_layout *layout)
{
    if (status == SITU_OK && (*file)->handle->description)
        return take_description(self, (*file)->handle, layout);
    bool is_folder = status == SITU_UNSUPPORTED && self->source->origin == ARRAY_OPENED;
    if (status == SITU_OK)
        status = format_read(*file, self->source, layout, self->user->error);
    if (!is_folder && (status != SITU_OK || !layout->needs_decoding))
        return status;
    file_close(*file);
    *file = NULL;
    return open_decoded(self, *request, file, layout);
}

static situ_status open_part(const file_opener *self, const device_file_request *request, array_file **file,
                             file_layout *layout)
{
    if (self->source->join != JOIN_NONE)
        return open_decoded(self, *request, file, layout);
    situ_status status = drafts_open(self->user->session->devices, *request, file, self->user->error);
    return read_part(self, request, status, file, layout);
}

/* Takes the file, whatever the status of its opening is. */
static situ_status take_part(const file_opener *self, const device_file_request *request, situ_status status,
                             array_file *file, const file_layout *layout)
{
    situ_error *error = self->user->error;
    if (status != SITU_OK) {
        if (request->device != DEVICE_FILE_SHARED)
            situ_error_prefix(error, "shard %s", request->path);
        file_close(file);
        return status;
    }
    if (layout->read_only_reason)
        self->files->read_only_reason = layout->read_only_reason;
    return parts_append(&self->files->parts, self->shape, file, layout->offset, &layout->shape, error);
}

static situ_status add_part(const file_opener *self, const device_file_request *request)
{
    array_file *file = NULL;
    file_layout layout = {0};
    situ_status status = (self->unfinished ? create_part : open_part)(self, request, &file, &layout);
    return take_part(self, request, status, file, &layout);
}

/* The caller frees its path, which is NULL if memory has run out. */
static device_file_request request_for_shard(const file_opener *self, const shard_listing *listing,
                                             uint64_t number)
{
    device_file_request request = request_for(self, pattern_path(self->source->path, number));
    shard_listing_place(listing, number, &request);
    return request;
}

static situ_status add_shard(const file_opener *self, const shard_listing *listing, uint64_t number)
{
    device_file_request request = request_for_shard(self, listing, number);
    situ_status status = request.path ? add_part(self, &request) : situ_fail_memory(self->user->error);
    free((char *)request.path);
    return status;
}

/* Sets `is_missing` if the failure is that there is no such file. */
static situ_status add_together(const file_opener *self, device_file_attempt *attempts, size_t count,
                                bool *is_missing)
{
    array_file *files[DEVICE_FILES_AT_ONCE] = {0};
    drafts_open_together(self->user->session->devices, attempts, files, count);
    situ_status status = SITU_OK;
    size_t taken = 0;
    for (; status == SITU_OK && taken < count; taken++) {
        const device_file_attempt *attempt = &attempts[taken];
        file_layout layout = {0};
        if (attempt->error.status != SITU_OK)
            *self->user->error = attempt->error;
        status = read_part(self, &attempt->request, attempt->error.status, &files[taken], &layout);
        *is_missing = status == SITU_NOT_FOUND && !files[taken];
        status = take_part(self, &attempt->request, status, files[taken], &layout);
    }
    for (; taken < count; taken++)
        file_close(files[taken]);
    return status;
}

/* A group ends with the first shard that should be missing. */
static situ_status add_next_group(const file_opener *self, const shard_listing *listing, bool *is_missing)
{
    uint64_t first = self->files->parts.count;
    size_t count = 1, named = 0;
    while (first && count < DEVICE_FILES_AT_ONCE && shard_listing_has(listing, first + count - 1))
        count++;
    device_file_attempt *attempts = calloc(count, sizeof *attempts);
    while (attempts && named < count &&
           (attempts[named].request = request_for_shard(self, listing, first + named)).path)
        named++;
    situ_status status = named == count ? add_together(self, attempts, count, is_missing)
                                        : situ_fail_memory(self->user->error);
    while (named)
        free((char *)attempts[--named].request.path);
    free(attempts);
    return status;
}

/* Past the shards that the listing found, there may be some that this program has created and not closed. */
static situ_status add_found_shards(const file_opener *self, const shard_listing *listing)
{
    situ_status status = SITU_OK;
    bool is_missing = false;
    while (status == SITU_OK)
        status = add_next_group(self, listing, &is_missing);
    uint64_t count = self->files->parts.count;
    if (is_missing && count + 1 < shard_listing_end(listing))
        return situ_error_prefix(self->user->error, "its shards go up to %" PRIu64 ", with a gap",
                                 shard_listing_end(listing) - 1);
    return is_missing && count > 0 && count >= shard_listing_end(listing) ? SITU_OK : status;
}

static situ_status add_shards(const file_opener *self)
{
    device_set *set = self->user->session->devices;
    shard_listing listing = {.device_count = self->user->session->facts.count};
    size_t count = listing.device_count;
    if (!self->unfinished)
        SITU_TRY(drafts_count_shards(set, self->source->path, &count, self->user->error));
    for (size_t number = 0; number < count; number++)
        SITU_TRY(add_shard(self, &listing, number));
    if (count)
        return SITU_OK;
    situ_status status = shard_listing_make(set, self->source->path, 0, &listing, self->user->error);
    if (status == SITU_OK)
        status = add_found_shards(self, &listing);
    shard_listing_release(&listing);
    return status;
}

/* Another process that replaces the shards takes shard 0 away first (files/replacement.c). */
static situ_status check_not_replaced(const file_opener *self)
{
    const array_file *first = self->files->parts.items[0].file;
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

/* Raw shards take their rows from their sizes, which need not add up to what was asked for. */
static situ_status check_rows(const file_opener *self)
{
    const array_source *source = self->source;
    if (!source->rank || self->shape->dimensions[0] == source->dimensions[0])
        return SITU_OK;
    return situ_fail(self->user->error, SITU_INVALID,
                     "its shape has %" PRIu64 " rows, but its %zu shards have %" PRIu64,
                     source->dimensions[0], self->files->parts.count, self->shape->dimensions[0]);
}

situ_status opening_get_files(const host_thread *self, const array_source *source, draft *unfinished,
                              array_shape *shape, file_set *files)
{
    const file_opener opener = {
        self,
        source,
        unfinished,
        shape,
        files,
        {source->member, source->type, source->join, source->is_stored, self->session->options.decoding}};
    bool is_sharded = path_is_pattern(source->path);
    if (is_sharded && source->join != JOIN_NONE)
        return situ_fail(self->error, SITU_INVALID, "a pattern cannot have {node} in it");
    device_file_request whole = request_for(&opener, source->path);
    SITU_TRY(is_sharded ? add_shards(&opener) : add_part(&opener, &whole));
    if (is_sharded && !unfinished && !files->description)
        SITU_TRY(check_not_replaced(&opener));
    SITU_TRY(extents_list(&files->parts, &files->extents, self->error));
    if (!files->read_only_reason && extents_repeat(&files->extents))
        files->read_only_reason = "two of its shards are one file, so it is read-only";
    return check_rows(&opener);
}
