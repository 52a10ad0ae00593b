/*
 * A .npy or .npz file as a dataset. Each field of each array is a variable: "member/field" in an archive, and
 * without the part that it lacks. Wherever its bytes are, a field lies at even distances along each
 * dimension, so it is read as a strided array. In Fortran's order a run of it is spread over the whole file,
 * so it is given chunks, which are long both in the file's order and in that of rows.
 */
#include "formats/numpy/numpy.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "formats/numpy/npz.h"
#include "formats/numpy/unpacked.h"
#include "formats/strided/strided.h"

enum { LEAST_READ_BYTES = 4096, CHUNK_BYTES = 1 << 20, MOST_LISTED_BYTES = 64 << 20 };

typedef struct {
    dataset base;
    int descriptor;
    byte_reader file;
    npz_archive *archive; /* or NULL */

    /* The array that was used last. It is kept, as the next field is often its own. */
    bool has_array;
    npz_member member;
    npy_header header;
    unpacked_member *unpacked;
    byte_reader bytes; /* the file's, or the unpacked member's */

    strided_array selected;
    uint64_t chunk[ARRAY_MAX_RANK];
} numpy_dataset;

static void drop_array(numpy_dataset *self)
{
    npy_header_release(&self->header);
    unpacked_destroy(self->unpacked);
    self->unpacked = NULL;
    self->has_array = false;
}

static situ_status load_member(numpy_dataset *self, uint64_t number, situ_error *error)
{
    if (self->has_array && self->member.number == number)
        return SITU_OK;
    drop_array(self);
    SITU_TRY(npz_describe(self->archive, number, &self->member, error));
    SITU_TRY(npz_read_header(self->archive, &self->member, &self->header, error));
    self->bytes = self->file;
    if (self->member.is_compressed) {
        self->unpacked = unpacked_create(self->archive, &self->member, &self->bytes);
        if (!self->unpacked)
            return situ_fail_memory(error);
    }
    self->has_array = true;
    return SITU_OK;
}

/* Without a field, that of the member. */
static const char *make_name(const numpy_dataset *self, uint64_t number, const npy_field *field,
                             arena *memory)
{
    size_t length = 0;
    const char *member = self->archive ? npz_member_name(self->archive, number, &length) : "";
    bool has_slash = field && self->archive && self->header.item.is_record;
    return arena_format(memory, "%.*s%s%s", (int)length, member, has_slash ? "/" : "",
                        field ? field->name : "");
}

static situ_status list_name(const char *name, name_list *out, size_t *listed_bytes, situ_error *error)
{
    if (!name || !vector_push(out, name))
        return situ_fail_memory(error);
    *listed_bytes += strlen(name) + sizeof name;
    if (*listed_bytes > MOST_LISTED_BYTES)
        return situ_fail(error, SITU_LIMIT, "the names of its variables have more bytes than the limit of %d",
                         MOST_LISTED_BYTES);
    return SITU_OK;
}

static bool is_fault_of_member(situ_status status)
{
    return status == SITU_INVALID || status == SITU_UNSUPPORTED || status == SITU_LIMIT;
}

static situ_status list(dataset *base, arena *memory, name_list *out, situ_error *error)
{
    numpy_dataset *self = (numpy_dataset *)base;
    size_t listed_bytes = 0;
    for (uint64_t i = 0; i < (self->archive ? npz_member_count(self->archive) : 1); i++) {
        if (self->archive && !npz_member_name(self->archive, i, &(size_t){0}))
            continue;
        situ_status status = self->archive ? load_member(self, i, error) : SITU_OK;
        if (is_fault_of_member(status)) {
            SITU_TRY(list_name(make_name(self, i, NULL, memory), out, &listed_bytes, error));
            continue;
        }
        SITU_TRY(status);
        for (const npy_field *field = self->header.item.first; field; field = field->next)
            SITU_TRY(list_name(make_name(self, i, field, memory), out, &listed_bytes, error));
    }
    return SITU_OK;
}

static situ_status lay_out(const npy_header *header, const npy_field *field, uint64_t offset,
                           strided_array *out, situ_error *error)
{
    size_t outer_rank = header->shape.rank, rank = outer_rank;
    for (const npy_axis *axis = field->last_axis; axis; axis = axis->outer)
        SITU_TRY(shape_check_rank(++rank, error));
    *out = (strided_array){.shape = {.form = field->form, .rank = rank},
                           .offset = offset + header->size_bytes + field->offset};
    for (const npy_axis *axis = field->last_axis; axis; axis = axis->outer) {
        out->shape.dimensions[--rank] = axis->count;
        out->stride_bytes[rank] = axis->stride_bytes;
    }
    uint64_t stride_bytes = header->item.size_bytes;
    for (size_t i = 0; i < outer_rank; i++) {
        size_t d = header->shape.fortran_order ? i : outer_rank - 1 - i;
        out->shape.dimensions[d] = header->shape.dimensions[d];
        out->stride_bytes[d] = stride_bytes;
        stride_bytes *= header->shape.dimensions[d];
    }
    return shape_measure(&out->shape, error);
}

/* Grows the chunk along that dimension, while it stays within the size. */
static void grow_chunk(variable *self, size_t d, uint64_t most_bytes)
{
    uint64_t step_bytes = self->shape.form.size_bytes;
    for (size_t other = 0; other < self->shape.rank; other++)
        step_bytes *= other == d ? 1 : self->chunk[other];
    self->chunk[d] = MAX(self->chunk[d], MIN(self->shape.dimensions[d], most_bytes / step_bytes));
}

/* The dimensions after those of the array are the field's own, and vary fastest in the file. */
static void choose_chunk(variable *self, size_t outer_rank)
{
    for (size_t d = 0; d < self->shape.rank; d++)
        self->chunk[d] = 1;
    if (self->is_plain)
        return;
    for (size_t d = self->shape.rank; d-- > outer_rank;)
        grow_chunk(self, d, LEAST_READ_BYTES);
    for (size_t d = 0; d < outer_rank; d++)
        grow_chunk(self, d, LEAST_READ_BYTES);
    for (size_t d = self->shape.rank; d-- > 0;)
        grow_chunk(self, d, CHUNK_BYTES);
}

static situ_status select_field(numpy_dataset *self, const npy_field *field, arena *memory, variable *out,
                                situ_error *error)
{
    const npy_header *header = &self->header;
    SITU_TRY(lay_out(header, field, self->member.offset, &self->selected, error));
    *out = (variable){.name = make_name(self, self->member.number, field, memory),
                      .refusal = field->refusal ? arena_format(memory, "%s", field->refusal) : NULL,
                      .type = arena_format(memory, "%s", field->type),
                      .codecs = self->member.method,
                      .shape = self->selected.shape,
                      .is_plain = !header->shape.fortran_order};
    if (!out->name || !out->type || (field->refusal && !out->refusal))
        return situ_fail_memory(error);
    choose_chunk(out, header->shape.rank);
    memcpy(self->chunk, out->chunk, sizeof self->chunk);
    if (out->is_plain)
        strided_join(&self->selected);
    return SITU_OK;
}

/* One member that cannot be read leaves the others usable. */
static situ_status refuse_member(const numpy_dataset *self, uint64_t number, arena *memory, variable *out,
                                 situ_error *error)
{
    *out = (variable){.name = make_name(self, number, NULL, memory),
                      .refusal = arena_format(memory, "%s", error->message),
                      .type = "unknown",
                      .codecs = "",
                      .is_plain = true};
    return out->name && out->refusal ? SITU_OK : situ_fail_memory(error);
}

static situ_status select_exactly(numpy_dataset *self, const char *name, arena *memory, variable *out,
                                  situ_error *error)
{
    const npy_item *item = &self->header.item;
    const char *field_name = item->is_record || *name ? name : NULL;
    if (self->archive) {
        uint64_t number;
        SITU_TRY(npz_find(self->archive, name, &number, &field_name, error));
        situ_status status = load_member(self, number, error);
        if (is_fault_of_member(status))
            return refuse_member(self, number, memory, out, error);
        SITU_TRY(status);
    }
    const npy_field *field = item->is_record ? NULL : item->first;
    if (field_name && !(field && field->refusal))
        field = item->is_record ? table_get(&item->by_name, field_name, strlen(field_name)) : NULL;
    if (!field)
        return situ_fail(error, SITU_NOT_FOUND, "it has no variable '%.200s'", name);
    return select_field(self, field, memory, out, error);
}

/* The name of a member or a field may itself start with a slash. */
static situ_status select_variable(dataset *base, const char *name, arena *memory, variable *out,
                                   situ_error *error)
{
    numpy_dataset *self = (numpy_dataset *)base;
    situ_status status = select_exactly(self, name, memory, out, error);
    if (status == SITU_NOT_FOUND && *name == '/')
        status = select_exactly(self, name + 1, memory, out, error);
    return status == SITU_NOT_FOUND && base->only_name ? npy_refuse_member(error) : status;
}

static situ_status read_chunk(dataset *base, const uint64_t *place, chunk_workspace *room, uint8_t *to,
                              situ_error *error)
{
    const numpy_dataset *self = (numpy_dataset *)base;
    return strided_read_chunk(&self->selected, &self->bytes, self->chunk, place, room, to, error);
}

static situ_status read_run(dataset *base, uint64_t first, size_t count, chunk_workspace *room, uint8_t *to,
                            situ_error *error)
{
    const numpy_dataset *self = (numpy_dataset *)base;
    return strided_read_run(&self->selected, &self->bytes, first, count, room, to, error);
}

static void destroy(numpy_dataset *self)
{
    drop_array(self);
    npz_close(self->archive);
    free(self);
}

static void close_dataset(dataset *base)
{
    numpy_dataset *self = (numpy_dataset *)base;
    close(self->descriptor);
    destroy(self);
}

static const dataset_operations operations = {list,     select_variable, read_chunk,
                                              read_run, close_dataset,   NULL};

/* A pickle is taken for a .npy file, to be refused by its name. */
bool numpy_recognises(const dataset_file *file)
{
    return npy_has_magic(file->start, file->start_bytes) || npz_is_archive(file->start, file->start_bytes) ||
           npy_is_pickle(file->start, file->start_bytes);
}

static situ_status open_archive(numpy_dataset *self, situ_error *error)
{
    self->base = (dataset){&operations, "NumPy .npz", NULL};
    SITU_TRY(npz_open(&self->file, &self->archive, error));
    return npz_check_kind(self->archive, error);
}

static situ_status open_array(numpy_dataset *self, situ_error *error)
{
    SITU_TRY(npy_header_read(&self->file, &self->header, error));
    self->base = (dataset){&operations, "NumPy .npy", self->header.item.is_record ? NULL : ""};
    self->member.method = "";
    self->bytes = self->file;
    return SITU_OK;
}

situ_status numpy_open(const dataset_file *file, dataset **out, situ_error *error)
{
    numpy_dataset *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->descriptor = file->descriptor;
    self->file = reader_of_descriptor(&self->descriptor, file->size_bytes);
    situ_status status =
        (npz_is_archive(file->start, file->start_bytes) ? open_archive : open_array)(self, error);
    if (status == SITU_OK)
        *out = &self->base;
    else
        destroy(self);
    return status;
}
