/*
 * A variable is read in the first of these ways that fits.
 *
 *     contiguous, in a usual type          the parent reads it from the file
 *     chunks, with the parent's codecs     the parent decodes the stored chunks
 *     other chunks                         the library decodes each
 *     small, or never written              it is plain, and comes as one chunk
 *     anything else                        the library reads blocks, which pass for chunks
 */
#include "formats/hdf5/program/selection.h"

#include <inttypes.h>
#include <string.h>

#include "formats/hdf5/program/attributes.h"
#include "formats/hdf5/program/driver.h"
#include "formats/hdf5/program/names.h"
#include "formats/hdf5/program/types.h"
#include "formats/hdf5/program/virtual.h"

enum { SMALL_BYTES = 64 << 10, BLOCK_BYTES = 1 << 20, MOST_KEPT_SOURCES = 32 };

void selection_close(selection *self)
{
    library_close(&self->memory_type);
    library_close(&self->dataset);
    arena_release(&self->memory);
    memset(self, 0, sizeof *self);
}

static situ_status read_shape(selection *self, bool *is_null, situ_error *error)
{
    SCOPED_HANDLE space = H5Dget_space(self->dataset);
    hsize_t lengths[HDF5_MOST_RANK];
    int rank = space < 0 ? -1 : H5Sget_simple_extent_ndims(space);
    if (rank < 0 || rank > HDF5_MOST_RANK || H5Sget_simple_extent_dims(space, lengths, NULL) < 0)
        return library_fail(error, "its shape");
    self->layout.rank = self->described.shape.rank = (size_t)rank;
    for (int i = 0; i < rank; i++)
        self->layout.written[i] = self->described.shape.dimensions[i] = lengths[i];
    *is_null = H5Sget_simple_extent_type(space) == H5S_NULL;
    return SITU_OK;
}

/* NetCDF's own, for a variable without a _FillValue. */
static uint64_t default_fill(element_form form)
{
    if (form.kind == FORM_FLOATING)
        return form.size_bytes == 4 ? 0x7cf00000 : 0x479e000000000000;
    bool is_long = form.size_bytes == 8;
    uint64_t all_bits = UINT64_MAX >> (64 - 8 * form.size_bytes);
    return form.kind == FORM_SIGNED ? all_bits / 2 + 2 + is_long : all_bits - is_long;
}

static situ_status find_unwritten_value(selection *self, hid_t creation, situ_error *error)
{
    element_form form = self->described.shape.form;
    H5D_fill_value_t origin;
    if (H5Pfill_value_defined(creation, &origin) < 0)
        return library_fail(error, "its fill value");
    if (origin == H5D_FILL_VALUE_USER_DEFINED)
        return H5Pget_fill_value(creation, self->memory_type, self->layout.unwritten) < 0
                   ? library_fail(error, "its fill value")
                   : SITU_OK;
    const attribute *own = variable_attribute(&self->described, "_FillValue");
    bool fits = own && own->count && own->kind == ATTRIBUTE_NUMBERS && own->form.kind == form.kind &&
                own->form.size_bytes == form.size_bytes;
    element_encode(form, fits ? element_decode(own->form, own->values) : default_fill(form),
                   self->layout.unwritten);
    return SITU_OK;
}

static situ_status read_chunk_shape(selection *self, hid_t creation, situ_error *error)
{
    hsize_t chunk[HDF5_MOST_RANK];
    unsigned options;
    int rank = H5Pget_chunk(creation, HDF5_MOST_RANK, chunk);
    if (rank < 0 || H5Pget_chunk_opts(creation, &options) < 0)
        return library_fail(error, "the shape of its chunks");
    bool fits = (size_t)rank == self->layout.rank;
    for (int i = 0; fits && i < rank; i++)
        fits = (self->described.chunk[i] = chunk[i]) != 0;
    self->has_unfiltered_edges = options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS;
    return fits ? SITU_OK : situ_fail(error, SITU_INVALID, "it is corrupt: its chunks do not fit its shape");
}

static situ_status plan_chunks(selection *self, bool is_as_stored, situ_error *error)
{
    const filter_chain *filters = &self->filters;
    if (filters->unknown)
        return situ_fail(error, SITU_UNSUPPORTED, "its filter %s is not supported", filters->unknown);
    self->layout.is_decoded_by_child = filters->only_in_library || !is_as_stored;
    if (self->layout.is_decoded_by_child && filters->only_in_parent)
        return situ_fail(error, SITU_UNSUPPORTED, "its filter %s is not supported together with %s",
                         filters->only_in_parent,
                         filters->only_in_library ? filters->only_in_library
                                                  : "numbers of unusual precision");
    if (!self->layout.is_decoded_by_child) {
        self->layout.codec_count = filters->count;
        memcpy(self->layout.codecs, filters->codecs, filters->count * sizeof *filters->codecs);
    }
    return SITU_OK;
}

/* Small chunks of a virtual dataset's source are joined, since each read looks at all of the sources. */
static void plan_blocks(selection *self)
{
    variable *described = &self->described;
    self->layout.is_decoded_by_child = true;
    described->is_plain = self->is_unallocated || described->shape.size_bytes <= SMALL_BYTES;
    double size_bytes = described->shape.form.size_bytes;
    for (size_t i = 0; i < described->shape.rank; i++) {
        uint64_t length = described->shape.dimensions[i], *chunk = &described->chunk[i];
        *chunk = !*chunk || !length ? 1 : *chunk < length ? *chunk : length;
        size_bytes *= (double)*chunk;
    }
    for (size_t i = described->shape.rank; !described->is_plain && i-- > 0 && size_bytes < BLOCK_BYTES;) {
        uint64_t length = described->shape.dimensions[i], *chunk = &described->chunk[i];
        uint64_t joined = *chunk * (uint64_t)(BLOCK_BYTES / size_bytes);
        joined = joined < length ? joined : length;
        size_bytes = size_bytes / (double)*chunk * (double)joined;
        *chunk = joined;
    }
}

static situ_status plan_contiguous(selection *self, bool is_as_stored, situ_error *error)
{
    uint64_t size_bytes = self->described.shape.size_bytes;
    uint64_t stored_bytes = H5Dget_storage_size(self->dataset);
    self->is_unallocated = !stored_bytes;
    if (self->is_unallocated || !is_as_stored) {
        plan_blocks(self);
        return SITU_OK;
    }
    haddr_t offset = H5Dget_offset(self->dataset);
    if (stored_bytes < size_bytes)
        return situ_fail(error, SITU_INVALID,
                         "it is corrupt: its shape needs %" PRIu64 " bytes, and it has %" PRIu64, size_bytes,
                         stored_bytes);
    SITU_TRY(shape_check_size(&self->described.shape,
                              offset < self->file_bytes ? self->file_bytes - offset : 0, error));
    self->layout.is_in_place = self->described.is_plain = true;
    self->layout.offset = offset;
    return SITU_OK;
}

static situ_status plan_storage(selection *self, hid_t creation, hid_t type, situ_error *error)
{
    bool is_as_stored = types_classify(type).is_as_stored;
    if (self->storage == H5D_CHUNKED)
        return plan_chunks(self, is_as_stored, error);
    if (memcmp(self->layout.shape, self->layout.written, sizeof self->layout.shape) != 0)
        return situ_fail(
            error, SITU_UNSUPPORTED,
            "it is shorter than its unlimited dimension but has no chunks, which is not supported");
    if (H5Pget_external_count(creation) != 0)
        return situ_fail(error, SITU_UNSUPPORTED, "it has external storage, which is not supported");
    if (self->storage == H5D_CONTIGUOUS)
        return plan_contiguous(self, is_as_stored, error);
    /* The library would read past its copy. */
    if (self->storage == H5D_COMPACT &&
        H5Dget_storage_size(self->dataset) / H5Tget_size(type) < self->described.shape.length)
        return situ_fail(error, SITU_INVALID, "it is corrupt: it has fewer elements than its shape needs");
    plan_blocks(self);
    return SITU_OK;
}

static situ_status plan(selection *self, hid_t creation, hid_t type, situ_error *error)
{
    variable *described = &self->described;
    hdf5_layout *layout = &self->layout;
    SITU_TRY(shape_measure(&described->shape, error));
    self->memory_type = types_in_memory(type, described->shape.form);
    layout->element_bytes = described->shape.form.size_bytes;
    memcpy(layout->shape, described->shape.dimensions, layout->rank * sizeof *layout->shape);
    SITU_TRY(plan_storage(self, creation, type, error));
    for (size_t i = 0; i < layout->rank; i++)
        layout->chunk[i] = !described->is_plain ? described->chunk[i]
                           : layout->shape[i]   ? layout->shape[i]
                                                : 1;
    bool is_short = memcmp(layout->shape, layout->written, sizeof layout->shape) != 0;
    return is_short ? find_unwritten_value(self, creation, error) : SITU_OK;
}

/* SITU_UNSUPPORTED comes last, when all else is described. */
static situ_status describe(hdf5_file *file, const named_dataset *found, selection *self, situ_error *error)
{
    variable *out = &self->described;
    SCOPED_HANDLE creation = H5Dget_create_plist(self->dataset);
    if (creation < 0)
        return library_fail(error, "the variable");
    SCOPED_HANDLE type = H5Dget_type(self->dataset);
    if (type < 0 || !H5Tget_size(type))
        return library_fail(error, "its type");
    number_type number = types_classify(type);
    out->shape.form = number.form;
    out->type = number.refused ? number.refused
                               : arena_format(&self->memory, "%s", element_name_form(number.form).text);
    if (!out->type)
        return situ_fail_memory(error);

    bool is_null;
    self->storage = H5Pget_layout(creation);
    SITU_TRY(read_shape(self, &is_null, error));
    SITU_TRY(filters_read(creation, &self->memory, &self->filters, error));
    if (self->storage == H5D_CHUNKED)
        SITU_TRY(read_chunk_shape(self, creation, error));
    out->codecs = self->storage == H5D_CHUNKED   ? self->filters.names
                  : self->storage == H5D_VIRTUAL ? "virtual"
                                                 : "";
    SITU_TRY(attributes_describe(self->dataset, file->is_netcdf, found->role != ROLE_DATA, &self->memory, out,
                                 error));
    SITU_TRY(dimensions_describe(file, found->path, self->dataset, found->role, &self->memory, out, error));

    if (number.refused)
        return situ_fail(error, SITU_UNSUPPORTED, "its type, %s, is not supported", number.refused);
    if (is_null)
        return situ_fail(error, SITU_UNSUPPORTED, "it has a null dataspace, so no shape and no elements");
    if (self->storage == H5D_VIRTUAL)
        SITU_TRY(virtual_check(file, creation, out->shape.rank, out->chunk, error));
    return plan(self, creation, type, error);
}

situ_status selection_open(hdf5_file *file, const char *name, selection *out, situ_error *error)
{
    memset(out, 0, sizeof *out);
    named_dataset found;
    situ_status status = names_open(file, name, &out->memory, &found, error);
    out->dataset = found.dataset;
    SITU_TRY(status);
    out->described = (variable){
        .name = found.name, .type = "link", .codecs = "", .is_coordinate = found.role == ROLE_SCALE};
    out->path = found.path;
    out->file_bytes = file->size_bytes;
    status = found.external
                 ? situ_fail(error, SITU_UNSUPPORTED, "an external link, which is not followed, leads to %s",
                             found.external)
                 : describe(file, &found, out, error);
    out->open_count = driver_open_count();
    if (status != SITU_UNSUPPORTED)
        return status;
    out->described.refusal = arena_format(&out->memory, "%s", error->message);
    return out->described.refusal ? SITU_OK : situ_fail_memory(error);
}

/* Asking for the shape opens the sources that can grow, which then stay. */
situ_status selection_trim(const hdf5_file *file, selection *self, situ_error *error)
{
    if (self->storage != H5D_VIRTUAL || driver_open_count() <= self->open_count + MOST_KEPT_SOURCES)
        return SITU_OK;
    library_close(&self->dataset);
    self->dataset = H5Dopen2(file->handle, self->path, H5P_DEFAULT);
    SCOPED_HANDLE space = H5Dget_space(self->dataset);
    self->open_count = driver_open_count();
    return space < 0 ? library_fail(error, "the variable") : SITU_OK;
}
