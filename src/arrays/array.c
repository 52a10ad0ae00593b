/* Makes, opens and closes resident arrays. */
#include "arrays/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "arrays/npy.h"
#include "arrays/npz.h"
#include "arrays/store.h"

typedef struct {
    const char *path, *member;
    const uint64_t *dimensions;
    size_t rank;
} array_source;

typedef situ_status array_maker(const actor *self, resident_array *array, const array_source *source);

/* Opens or creates one file, and gives the array its `file`, `file_offset` and the shape that lies there. */
typedef situ_status part_maker(const actor *self, resident_array *part, const array_source *source,
                               uint32_t device);

static void destroy(const actor *self, resident_array *array)
{
    cache_destroy(array->cache);
    shards_destroy(self, array->shards, array->shard_count);
    parts_close(&array->parts);
    vector_release(&array->extents);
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

static situ_status take_shape(const actor *self, resident_array *array, const array_source *source)
{
    if (source->rank > ARRAY_MAX_RANK)
        return situ_fail(self->error, SITU_LIMIT, "it has more dimensions than the limit of %d",
                         ARRAY_MAX_RANK);
    array->shape = (array_shape){.form = element_native_form(array->type), .rank = source->rank};
    for (size_t i = 0; i < source->rank; i++)
        array->shape.dimensions[i] = source->dimensions[i];
    return shape_measure(&array->shape, self->error);
}

static situ_status spread(const actor *self, resident_array *array)
{
    return shards_create(self, &array->shape, &array->shards, &array->shard_count);
}

static bool devices_read_files(const actor *self)
{
    return self->session->facts.architecture != DEVICE_ARCHITECTURE_DPU;
}

static situ_status add_part(const actor *self, resident_array *array, part_maker *maker,
                            const array_source *source, uint32_t device)
{
    resident_array part = {.type = array->type};
    situ_status status = maker(self, &part, source, device);
    if (status != SITU_OK) {
        if (part.file && device != FILE_SHARED && !strstr(self->error->message, part.file->path))
            situ_error_prefix(self->error, "shard %s", part.file->path);
        file_close(part.file);
        return status;
    }
    array->in_archive |= part.in_archive;
    return parts_append(&array->parts, &array->shape, part.file, part.file_offset, &part.shape, self->error);
}

static situ_status add_parts(const actor *self, resident_array *array, part_maker *maker,
                             const array_source *source)
{
    bool is_sharded = file_is_sharded(source->path);
    SITU_TRY(add_part(self, array, maker, source, is_sharded ? 0 : FILE_SHARED));
    for (uint32_t device = 1; is_sharded && device < self->session->facts.count; device++)
        SITU_TRY(add_part(self, array, maker, source, device));
    SITU_TRY(extents_list(&array->parts, &array->extents, self->error));
    array->file = array->parts.items[0].file;
    array->file_offset = array->parts.items[0].offset;
    array->shards_are_files = is_sharded && devices_read_files(self);
    return array->shards_are_files ? parts_map(self, &array->parts, &array->shards, &array->shard_count)
                                   : SITU_OK;
}

static situ_status load_if_needed(const actor *self, resident_array *array)
{
    if (devices_read_files(self))
        return SITU_OK;
    SITU_TRY(spread(self, array));
    return store_load(self, array);
}

static situ_status make_allocated(const actor *self, resident_array *array, const array_source *source)
{
    SITU_TRY(take_shape(self, array, source));
    return spread(self, array);
}

static situ_status create_part(const actor *self, resident_array *part, const array_source *source,
                               uint32_t device)
{
    SITU_TRY(take_shape(self, part, source));
    if (device != FILE_SHARED) {
        uint64_t rows = part->shape.dimensions[0], count = self->session->facts.count;
        uint64_t each = (rows + count - 1) / count, left = rows > device * each ? rows - device * each : 0;
        part->shape.dimensions[0] = left < each ? left : each;
        SITU_TRY(shape_measure(&part->shape, self->error));
    }
    char header[NPY_MAX_WRITTEN_BYTES];
    part->file_offset = npy_format_header(&part->shape, header);
    SITU_TRY(file_create(self->session->devices, device, source->path,
                         part->file_offset + part->shape.size_bytes, &part->file, self->error));
    return file_write(part->file, 0, header, part->file_offset, self->error);
}

/* The shards come first, so that an array that does not fit replaces no file. */
static situ_status make_created(const actor *self, resident_array *array, const array_source *source)
{
    SITU_TRY(take_shape(self, array, source));
    if (!devices_read_files(self))
        SITU_TRY(spread(self, array));
    array->needs_sync = true;
    return add_parts(self, array, create_part, source);
}

static situ_status check_size(const actor *self, const resident_array *array, uint64_t available_bytes)
{
    if (available_bytes >= array->shape.size_bytes)
        return SITU_OK;
    return situ_fail(self->error, SITU_INVALID,
                     "it is cut short: its shape needs %" PRIu64 " bytes of elements, and it has %" PRIu64,
                     array->shape.size_bytes, available_bytes);
}

/* With no shape, and in a shard, the size of the file gives the count of rows. */
static situ_status open_raw_part(const actor *self, resident_array *part, const array_source *source,
                                 uint32_t device)
{
    SITU_TRY(take_shape(self, part,
                        source->rank ? source : &(array_source){.dimensions = &(uint64_t){1}, .rank = 1}));
    SITU_TRY(file_open(self->session->devices, device, source->path, &part->file, self->error));
    uint64_t row_bytes = shape_row_bytes(&part->shape);
    if (source->rank == 0 || device != FILE_SHARED) {
        part->shape.dimensions[0] = row_bytes ? (part->file->size_bytes + row_bytes - 1) / row_bytes : 0;
        SITU_TRY(shape_measure(&part->shape, self->error));
    }
    return check_size(self, part, part->file->size_bytes);
}

static situ_status make_raw(const actor *self, resident_array *array, const array_source *source)
{
    SITU_TRY(add_parts(self, array, open_raw_part, source));
    if (source->rank && array->shape.dimensions[0] != source->dimensions[0])
        return situ_fail(self->error, SITU_INVALID,
                         "its shape has %" PRIu64 " rows, but its %zu shards have %" PRIu64,
                         source->dimensions[0], array->parts.count, array->shape.dimensions[0]);
    return load_if_needed(self, array);
}

typedef struct {
    uint8_t bytes[NPY_PREFIX_BYTES];
    size_t size_bytes;
} file_prefix;

static situ_status read_prefix(const actor *self, array_file *file, cache_range part, file_prefix *prefix)
{
    prefix->size_bytes = part.size_bytes < NPY_PREFIX_BYTES ? part.size_bytes : NPY_PREFIX_BYTES;
    return file_read(file, part.address, prefix->bytes, prefix->size_bytes, self->error);
}

static situ_status read_header(const actor *self, resident_array *array, cache_range part)
{
    file_prefix prefix;
    size_t header_bytes;
    SITU_TRY(read_prefix(self, array->file, part, &prefix));
    SITU_TRY(npy_measure_header(prefix.bytes, prefix.size_bytes, &header_bytes, self->error));
    if (header_bytes > part.size_bytes)
        return situ_fail(self->error, SITU_INVALID, "it is cut short in its header, after %" PRIu64 " bytes",
                         part.size_bytes);
    uint8_t *header = malloc(header_bytes);
    situ_status status = header ? file_read(array->file, part.address, header, header_bytes, self->error)
                                : situ_fail_memory(self->error);
    if (status == SITU_OK)
        status = npy_parse_header(header, header_bytes, &array->shape, self->error);
    free(header);
    SITU_TRY(status);
    array->file_offset = part.address + header_bytes;
    return check_size(self, array, part.size_bytes - header_bytes);
}

static situ_status check_type(const actor *self, const resident_array *array)
{
    element_form form = array->shape.form;
    if (element_reads(array->type, form))
        return SITU_OK;
    element_type fitting = 0;
    while (!element_reads(fitting, form))
        fitting++;
    if (form.kind == FORM_UNSIGNED && fitting < ELEMENT_LONG)
        fitting++;
    return situ_fail(self->error, SITU_INVALID, "its elements are %s; open it with %s",
                     npy_name_type(form).text, element_class_name(fitting));
}

static situ_status open_part(const actor *self, resident_array *array, const array_source *source,
                             uint32_t device)
{
    SITU_TRY(file_open(self->session->devices, device, source->path, &array->file, self->error));
    cache_range part = {0, array->file->size_bytes};
    file_prefix prefix;
    SITU_TRY(read_prefix(self, array->file, part, &prefix));
    array->in_archive = npz_is_archive(prefix.bytes, prefix.size_bytes);
    if (array->in_archive)
        SITU_TRY(npz_find(array->file, source->member, &part, self->error));
    else if (source->member)
        return situ_fail(self->error, SITU_INVALID, "it is not a .npz file, so it has no members");
    SITU_TRY(read_header(self, array, part));
    return check_type(self, array);
}

static situ_status make_opened(const actor *self, resident_array *array, const array_source *source)
{
    SITU_TRY(add_parts(self, array, open_part, source));
    return load_if_needed(self, array);
}

static situ_status make_cache(const actor *self, resident_array *array)
{
    cache_options options = self->session->caching;
    /* Twice its blocks, since readahead takes only a share of the frames. */
    uint64_t enough = 2 * (array->shape.size_bytes / options.block_bytes + 1);
    options.block_count = enough < options.block_count ? enough : options.block_count;
    array->segment = (cache_segment){.size_bytes = array->shape.size_bytes};
    cache_transport transport = store_transport(array);
    return cache_create(&options, &transport, &array->cache, self->error);
}

static situ_status make(const actor *self, element_type type, array_maker *maker, const array_source *source,
                        resident_array **out)
{
    resident_array *array = calloc(1, sizeof *array);
    if (!array || !(array->name = make_name(type, source))) {
        free(array);
        return situ_fail_memory(self->error);
    }
    array->type = type;
    if (maker(self, array, source) != SITU_OK || make_cache(self, array) != SITU_OK) {
        situ_status status = situ_error_prefix(self->error, "%s", array->name);
        destroy(self, array);
        return status;
    }
    *out = array;
    return SITU_OK;
}

situ_status array_allocate(const actor *self, element_type type, const uint64_t *dimensions, size_t rank,
                           resident_array **out)
{
    return make(self, type, make_allocated, &(array_source){.dimensions = dimensions, .rank = rank}, out);
}

situ_status array_create(const actor *self, element_type type, const char *path, const uint64_t *dimensions,
                         size_t rank, resident_array **out)
{
    return make(self, type, make_created, &(array_source){path, NULL, dimensions, rank}, out);
}

situ_status array_open_raw(const actor *self, element_type type, const char *path, const uint64_t *dimensions,
                           size_t rank, resident_array **out)
{
    return make(self, type, make_raw, &(array_source){path, NULL, dimensions, rank}, out);
}

situ_status array_open(const actor *self, element_type type, const char *path, const char *member,
                       resident_array **out)
{
    return make(self, type, make_opened, &(array_source){.path = path, .member = member}, out);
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

situ_status array_close(const actor *self, resident_array *array)
{
    situ_status status = array->file ? array_sync(self, array) : SITU_OK;
    destroy(self, array);
    return status;
}
