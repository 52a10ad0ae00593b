#include "runtime/arrays/formats/format.h"

#include <inttypes.h>

#include "runtime/arrays/formats/npy.h"
#include "runtime/arrays/formats/npz.h"

situ_status layout_take_shape(const host_thread *self, resident_array *array, const array_source *source)
{
    if (source->rank > ARRAY_MAX_RANK)
        return situ_fail(self->error, SITU_LIMIT, "it has more dimensions than the limit of %d",
                         ARRAY_MAX_RANK);
    array->shape = (array_shape){.form = element_native_form(array->type), .rank = source->rank};
    for (size_t i = 0; i < source->rank; i++)
        array->shape.dimensions[i] = source->dimensions[i];
    return shape_measure(&array->shape, self->error);
}

static situ_status check_size(const host_thread *self, const resident_array *array, uint64_t available_bytes)
{
    if (available_bytes >= array->shape.size_bytes)
        return SITU_OK;
    return situ_fail(self->error, SITU_INVALID,
                     "it is cut short: its shape needs %" PRIu64 " bytes of elements, and it has %" PRIu64,
                     array->shape.size_bytes, available_bytes);
}

/* With no shape, and in a shard, the size of the file gives the count of rows. */
static situ_status read_raw(const host_thread *self, resident_array *part, const array_source *source,
                            bool is_whole)
{
    array_source line = {.dimensions = &(uint64_t){1}, .rank = 1};
    SITU_TRY(layout_take_shape(self, part, source->rank ? source : &line));
    if (source->offset_bytes > part->file->size_bytes)
        return situ_fail(self->error, SITU_INVALID,
                         "it is cut short: it has %" PRIu64 " bytes, and the offset is %" PRIu64,
                         part->file->size_bytes, source->offset_bytes);
    part->file_offset = source->offset_bytes;
    uint64_t available_bytes = part->file->size_bytes - source->offset_bytes;
    uint64_t row_bytes = shape_row_bytes(&part->shape);
    if (source->rank == 0 || part->file->device != DEVICE_FILE_SHARED) {
        part->shape.dimensions[0] =
            row_bytes ? (available_bytes + (is_whole ? row_bytes - 1 : 0)) / row_bytes : 0;
        SITU_TRY(shape_measure(&part->shape, self->error));
    }
    if (is_whole && available_bytes > part->shape.size_bytes)
        return situ_fail(self->error, SITU_INVALID,
                         "its shape needs %" PRIu64 " bytes, and the file has %" PRIu64
                         "; if the rest is a header or other data, use openRawAt",
                         part->shape.size_bytes, available_bytes);
    return check_size(self, part, available_bytes);
}

typedef struct {
    uint8_t bytes[NPY_PREFIX_BYTES];
    size_t size_bytes;
} file_prefix;

static situ_status read_prefix(const host_thread *self, array_file *file, byte_range part,
                               file_prefix *prefix)
{
    prefix->size_bytes = part.size_bytes < NPY_PREFIX_BYTES ? part.size_bytes : NPY_PREFIX_BYTES;
    return file_read(file, part.address, prefix->bytes, prefix->size_bytes, self->error);
}

static situ_status read_header(const host_thread *self, resident_array *array, byte_range part)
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

static situ_status check_type(const host_thread *self, const resident_array *array)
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
                     element_name_form(form).text, element_class_name(fitting));
}

static situ_status read_npy(const host_thread *self, resident_array *array, const array_source *source)
{
    byte_range part = {0, array->file->size_bytes};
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

situ_status layout_read(const host_thread *self, resident_array *part, array_origin origin,
                        const array_source *source)
{
    return origin == ARRAY_OPENED ? read_npy(self, part, source)
                                  : read_raw(self, part, source, origin == ARRAY_RAW);
}
