#include "formats/hdf5/program/attributes.h"

#include <string.h>

#include "formats/hdf5/program/types.h"

static situ_status refuse_size(situ_error *error)
{
    return situ_fail(error, SITU_LIMIT, "its attributes take more than the limit of %d bytes",
                     MOST_DESCRIPTION_BYTES);
}

static situ_status read_numbers(hid_t handle, hid_t type, element_form form, arena *memory, attribute *out,
                                situ_error *error)
{
    form.big_endian = false;
    if (form.kind == FORM_FLOATING && form.size_bytes == 2)
        form.size_bytes = 4;
    SCOPED_HANDLE wanted = types_in_memory(type, form);
    void *values = arena_allocate(memory, out->count + 1, form.size_bytes);
    if (!values)
        return situ_fail_memory(error);
    if (out->count && H5Aread(handle, wanted, values) < 0)
        return library_fail(error, "an attribute");
    out->kind = ATTRIBUTE_NUMBERS;
    out->form = form;
    out->values = values;
    return SITU_OK;
}

static const char *copy_text(const char *text, size_t most_bytes, bool is_padded_with_spaces, arena *memory)
{
    size_t size_bytes = strnlen(text, most_bytes);
    while (is_padded_with_spaces && size_bytes && text[size_bytes - 1] == ' ')
        size_bytes--;
    return variable_copy_text(text, size_bytes, memory);
}

static situ_status read_texts(hid_t handle, hid_t type, arena *memory, attribute *out, situ_error *error)
{
    bool is_variable = H5Tis_variable_str(type) > 0;
    size_t each_bytes = is_variable ? sizeof(char *) : H5Tget_size(type);
    const char **texts = ARENA_NEW(memory, const char *, out->count + 1);
    char *stored = arena_allocate(memory, out->count + 1, each_bytes);
    if (!texts || !stored)
        return situ_fail_memory(error);
    if (out->count && H5Aread(handle, type, stored) < 0)
        return library_fail(error, "an attribute");
    bool has_spaces = H5Tget_strpad(type) == H5T_STR_SPACEPAD, is_whole = true;
    texts[0] = "";
    for (size_t i = 0; i < out->count; i++) {
        char *text = is_variable ? ((char **)stored)[i] : stored + i * each_bytes;
        texts[i] = text ? copy_text(text, is_variable ? SIZE_MAX : each_bytes, has_spaces, memory) : "";
        is_whole &= texts[i] != NULL;
        if (is_variable)
            H5free_memory(text);
    }
    /* NetCDF writes an empty text as an attribute without values. */
    out->count += !out->count && !out->is_list;
    out->kind = ATTRIBUTE_TEXTS;
    out->values = (const void *)texts;
    return is_whole ? SITU_OK : situ_fail_memory(error);
}

static situ_status read_attribute(hid_t object, const char *name, arena *memory, attribute *out,
                                  situ_error *error)
{
    SCOPED_HANDLE handle = H5Aopen(object, name, H5P_DEFAULT);
    if (handle < 0)
        return library_fail(error, "an attribute");
    SCOPED_HANDLE type = H5Aget_type(handle);
    SCOPED_HANDLE space = H5Aget_space(handle);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    size_t each_bytes = H5Tget_size(type);
    if (count < 0 || !each_bytes)
        return library_fail(error, "an attribute");
    H5T_class_t kind = H5Tget_class(type);
    /* A scale factor that is a long double must not get lost. */
    number_type number = types_classify(type);
    if (number.refused && kind == H5T_FLOAT)
        number = (number_type){.form = {FORM_FLOATING, 8, false}};
    *out = (attribute){0};
    if (number.refused && kind != H5T_STRING)
        return SITU_OK;
    if ((uint64_t)count > MOST_DESCRIPTION_BYTES / each_bytes || each_bytes > MOST_DESCRIPTION_BYTES)
        return refuse_size(error);
    *out = (attribute){.name = arena_copy(memory, name, strlen(name)),
                       .is_list = H5Sget_simple_extent_ndims(space) > 0 || (!count && kind != H5T_STRING),
                       .count = (size_t)count};
    if (!out->name)
        return situ_fail_memory(error);
    return kind == H5T_STRING ? read_texts(handle, type, memory, out, error)
                              : read_numbers(handle, type, number.form, memory, out, error);
}

situ_status attributes_find(hid_t object, const char *name, arena *memory, attribute *out, situ_error *error)
{
    *out = (attribute){0};
    htri_t exists = H5Aexists(object, name);
    if (exists < 0)
        return library_fail(error, "its attributes");
    return exists ? read_attribute(object, name, memory, out, error) : SITU_OK;
}

situ_status attributes_find_text(hid_t object, const char *name, arena *memory, const char **out,
                                 situ_error *error)
{
    attribute found;
    SITU_TRY(attributes_find(object, name, memory, &found, error));
    *out = found.count && found.kind == ATTRIBUTE_TEXTS ? *(const char *const *)found.values : "";
    return SITU_OK;
}

typedef struct {
    bool is_netcdf, is_scale;
    arena *memory;
    VECTOR(attribute) found;
    situ_status status;
    situ_error *error;
} collection;

static bool is_internal(const char *name, bool is_scale)
{
    static const char *const names[] = {"DIMENSION_LIST", "DIMENSION_LABELS",    "REFERENCE_LIST",
                                        "_Netcdf4Dimid",  "_Netcdf4Coordinates", "_nc3_strict"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return is_scale && (strcmp(name, "CLASS") == 0 || strcmp(name, "NAME") == 0);
}

static herr_t collect(hid_t object, const char *name, const H5A_info_t *facts, void *context)
{
    (void)facts;
    collection *self = context;
    if (is_internal(name, self->is_scale))
        return 0;
    attribute next;
    self->status = read_attribute(object, name, self->memory, &next, self->error);
    if (self->status != SITU_OK || !next.name)
        return self->status != SITU_OK;
    next.is_list &= !self->is_netcdf || next.count != 1;
    if (!vector_push(&self->found, next))
        self->status = situ_fail_memory(self->error);
    return self->status != SITU_OK;
}

situ_status attributes_describe(hid_t object, bool is_netcdf, bool is_scale, arena *memory, variable *out,
                                situ_error *error)
{
    collection self = {is_netcdf, is_scale, memory, .error = error};
    if (H5Aiterate2(object, H5_INDEX_CRT_ORDER, H5_ITER_INC, NULL, collect, &self) < 0)
        self.status = library_fail(error, "its attributes");
    if (self.status == SITU_OK && self.found.count) {
        out->attributes = arena_copy(memory, self.found.items, self.found.count * sizeof *self.found.items);
        out->attribute_count = out->attributes ? self.found.count : 0;
        self.status = out->attributes ? SITU_OK : situ_fail_memory(error);
    }
    vector_release(&self.found);
    return self.status;
}
