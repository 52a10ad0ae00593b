/*
 * A NetCDF-3 file as a dataset. A variable is plain bytes in row-major order. If its first dimension is the
 * unlimited one, each step of that lies in another record, between the slabs of other such variables.
 */
#include "formats/netcdf3/netcdf3.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "formats/netcdf3/header.h"
#include "formats/strided/strided.h"

typedef struct {
    dataset base;
    int descriptor;
    byte_reader file;
    netcdf3_header header;
    strided_array selected;
} netcdf3_dataset;

static const char *copy_text(arena *memory, const char *text)
{
    return arena_copy(memory, text, strlen(text));
}

static situ_status list(dataset *base, arena *memory, name_list *out, situ_error *error)
{
    const netcdf3_header *header = &((netcdf3_dataset *)base)->header;
    for (size_t i = 0; i < header->variable_count; i++) {
        const char *name = copy_text(memory, header->variables[i].name);
        if (!name || !vector_push(out, name))
            return situ_fail_memory(error);
    }
    return SITU_OK;
}

static situ_status describe_dimensions(const netcdf3_header *header, const netcdf3_variable *found,
                                       arena *memory, variable *out, situ_error *error)
{
    out->dimension_names = ARENA_NEW(memory, const char *, found->rank + 1);
    if (!out->dimension_names)
        return situ_fail_memory(error);
    out->shape.rank = found->rank;
    for (size_t i = 0; i < found->rank; i++) {
        const netcdf3_dimension *dimension = found->dimensions[i];
        out->shape.dimensions[i] = dimension->length ? dimension->length : header->record_count;
        out->chunk[i] = 1;
        out->is_coordinate |= strcmp(dimension->name, found->name) == 0;
        out->dimension_names[i] = copy_text(memory, dimension->name);
        if (!out->dimension_names[i])
            return situ_fail_memory(error);
    }
    return shape_measure(&out->shape, error);
}

static situ_status describe(netcdf3_header *header, const netcdf3_variable *found, arena *memory,
                            variable *out, situ_error *error)
{
    *out = (variable){
        .name = copy_text(memory, found->name),
        .refusal =
            found->is_text ? "its elements are char, which is text, and Situ reads only numbers" : NULL,
        .type = found->is_text ? "char" : copy_text(memory, element_name_form(found->form).text),
        .codecs = "",
        .shape.form = found->form,
        .is_plain = true,
        .is_coordinate = table_get(&header->coordinates, found->name, strlen(found->name)) != NULL,
    };
    if (!out->name || !out->type)
        return situ_fail_memory(error);
    SITU_TRY(netcdf3_header_attributes(header, found, memory, out, error));
    if (shape_check_rank(found->rank, error) == SITU_OK)
        return describe_dimensions(header, found, memory, out, error);
    out->refusal = copy_text(memory, error->message);
    return out->refusal ? SITU_OK : situ_fail_memory(error);
}

/* The padding after the last element may be missing. */
static situ_status check_place(const netcdf3_dataset *self, const netcdf3_variable *found, situ_error *error)
{
    const netcdf3_header *header = &self->header;
    uint64_t later_records = found->has_records ? header->record_count - 1 : 0;
    uint64_t end = found->offset + netcdf3_multiply(later_records, header->record_bytes) + found->slab_bytes;
    if (found->offset < header->size_bytes)
        return situ_fail(error, SITU_INVALID, "its NetCDF header is broken: '%.200s' starts inside it",
                         found->name);
    if (end > self->file.size_bytes)
        return situ_fail(error, SITU_INVALID,
                         "it is cut short: '%.200s' needs %" PRIu64 " bytes, and it has %" PRIu64,
                         found->name, end, self->file.size_bytes);
    return SITU_OK;
}

static situ_status select_variable(dataset *base, const char *name, arena *memory, variable *out,
                                   situ_error *error)
{
    netcdf3_dataset *self = (netcdf3_dataset *)base;
    name += *name == '/';
    const netcdf3_variable *found = table_get(&self->header.by_name, name, strlen(name));
    if (!found)
        return situ_fail(error, SITU_NOT_FOUND, "it has no variable '%.200s'", name);
    SITU_TRY(describe(&self->header, found, memory, out, error));
    if (out->refusal || !out->shape.length)
        return SITU_OK;
    SITU_TRY(check_place(self, found, error));
    uint64_t slab_length = found->slab_bytes / found->form.size_bytes;
    self->selected = (strided_array){.offset = found->offset,
                                     .stride_bytes = {self->header.record_bytes, found->form.size_bytes}};
    SITU_TRY(shape_make(found->form, (uint64_t[]){out->shape.length / slab_length, slab_length}, 2,
                        &self->selected.shape, error));
    strided_join(&self->selected);
    return SITU_OK;
}

static situ_status read_run(dataset *base, uint64_t first, size_t count, chunk_workspace *room, uint8_t *to,
                            situ_error *error)
{
    const netcdf3_dataset *self = (netcdf3_dataset *)base;
    return strided_read_run(&self->selected, &self->file, first, count, room, to, error);
}

static void close_dataset(dataset *base)
{
    netcdf3_dataset *self = (netcdf3_dataset *)base;
    netcdf3_header_release(&self->header);
    close(self->descriptor);
    free(self);
}

static const dataset_operations operations = {
    .list = list, .select = select_variable, .read_run = read_run, .close = close_dataset};

static const char *format_name(unsigned version)
{
    switch (version) {
    case 1:
        return "NetCDF-3 (CDF-1)";
    case 2:
        return "NetCDF-3 (CDF-2)";
    case 5:
        return "NetCDF-3 (CDF-5)";
    default:
        return NULL;
    }
}

bool netcdf3_recognises(const dataset_file *file)
{
    return file->start_bytes >= 4 && memcmp(file->start, "CDF", 3) == 0 && format_name(file->start[3]);
}

situ_status netcdf3_open(const dataset_file *file, dataset **out, situ_error *error)
{
    netcdf3_dataset *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->base = (dataset){&operations, format_name(file->start[3]), NULL};
    self->descriptor = file->descriptor;
    self->file = reader_of_descriptor(&self->descriptor, file->size_bytes);
    situ_status status = netcdf3_header_read(&self->file, &self->header, error);
    if (status != SITU_OK) {
        netcdf3_header_release(&self->header);
        free(self);
        return status;
    }
    *out = &self->base;
    return SITU_OK;
}
