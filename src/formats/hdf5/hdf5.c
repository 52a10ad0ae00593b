/*
 * libhdf5 crashes or loops on some corrupt files, so only child processes run it (pool.h, protocol.h). They
 * describe variables and find chunks. The threads that read decode those chunks themselves, side by side, and
 * read a contiguous variable straight from the file.
 */
#include "formats/hdf5/hdf5.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "formats/hdf5/areas.h"
#include "formats/hdf5/pool.h"

/* How much a run of chunks may have once it is decoded. A child that decodes serves other threads later. */
enum { RUN_BYTES = 1 << 20, DECODED_RUN_BYTES = 64 << 10 };

typedef struct {
    dataset base;
    uint64_t number;
    int descriptor;
    char *path; /* absolute, to find the sources of virtual datasets */
    hdf5_child_set asked;
    bool was_listed;

    uint64_t selection; /* 0 until a variable is selected */
    char *name;
    hdf5_layout layout;
    size_t chunk_bytes;
} hdf5_dataset;

static atomic_uint_fast64_t last_number;

static situ_status refuse_reply(situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "it seems corrupt: situ-hdf5 gave a broken reply");
}

static hdf5_question question_for(const hdf5_dataset *self, hdf5_action action, const char *name)
{
    return (hdf5_question){
        {action, self->number, .was_listed = self->was_listed}, self->descriptor, self->path, name};
}

static situ_status ask(hdf5_dataset *self, hdf5_question *question, shared_area *area, hdf5_reply *reply,
                       situ_error *error)
{
    for (;;) {
        question->request.area = area->place;
        SITU_TRY(hdf5_pool_ask(question, area->shared_memory, &self->asked, reply, error));
        if (!reply->wanted_bytes)
            return reply->count <= area->place.size_bytes ? SITU_OK : refuse_reply(error);
        if (reply->wanted_bytes <= area->place.size_bytes || reply->wanted_bytes > MOST_CHUNK_BYTES)
            return refuse_reply(error);
        SITU_TRY(areas_grow(area, reply->wanted_bytes, error));
    }
}

static situ_status copy_names(const uint8_t *bytes, size_t size_bytes, arena *memory, name_list *out,
                              situ_error *error)
{
    const char *names = arena_copy(memory, bytes, size_bytes);
    if (!names)
        return situ_fail_memory(error);
    for (const char *next = names; next < names + size_bytes; next += strlen(next) + 1)
        if (!vector_push(out, next))
            return situ_fail_memory(error);
    return SITU_OK;
}

static situ_status list(dataset *base, arena *memory, name_list *out, situ_error *error)
{
    hdf5_dataset *self = (hdf5_dataset *)base;
    shared_area *area;
    SITU_TRY(areas_take(&area, error));
    hdf5_question question = question_for(self, HDF5_LIST, "");
    hdf5_reply reply;
    situ_status status = ask(self, &question, area, &reply, error);
    if (status == SITU_OK)
        status = copy_names(area->bytes, reply.count, memory, out, error);
    areas_give_back(area);
    self->was_listed |= status == SITU_OK;
    return status;
}

/* A child that a file has corrupted must not be able to make this process write past a chunk. */
static bool layout_agrees(const hdf5_layout *layout, const variable *described)
{
    bool agrees = layout->rank == described->shape.rank && layout->rank <= HDF5_MOST_RANK &&
                  layout->element_bytes == described->shape.form.size_bytes &&
                  layout->codec_count <= HDF5_MOST_FILTERS;
    for (size_t i = 0; agrees && i < layout->rank; i++)
        agrees = layout->shape[i] == described->shape.dimensions[i] && layout->chunk[i] &&
                 (described->is_plain ? layout->chunk[i] >= layout->shape[i]
                                      : layout->chunk[i] == described->chunk[i]);
    for (size_t i = 0; agrees && i < layout->codec_count; i++)
        agrees = (unsigned)layout->codecs[i].kind <= CODEC_BZIP2;
    return agrees;
}

static situ_status adopt(hdf5_dataset *self, const variable *described, const hdf5_layout *layout,
                         situ_error *error)
{
    if (!layout_agrees(layout, described))
        return refuse_reply(error);
    char *name = strdup(described->name);
    if (!name)
        return situ_fail_memory(error);
    areas_forget(self->selection);
    free(self->name);
    self->selection = ++last_number;
    self->name = name;
    self->layout = *layout;
    self->chunk_bytes = described->shape.size_bytes;
    if (!described->is_plain && variable_chunk_bytes(described, &self->chunk_bytes, error) != SITU_OK)
        self->chunk_bytes = 0;
    return SITU_OK;
}

static situ_status select_variable(dataset *base, const char *name, arena *memory, variable *out,
                                   situ_error *error)
{
    hdf5_dataset *self = (hdf5_dataset *)base;
    if (strlen(name) >= HDF5_MOST_NAME_BYTES)
        return situ_fail(error, SITU_LIMIT, "a variable's name is longer than the limit of %d bytes",
                         HDF5_MOST_NAME_BYTES - 1);
    shared_area *area;
    SITU_TRY(areas_take(&area, error));
    hdf5_question question = question_for(self, HDF5_SELECT, name);
    hdf5_reply reply;
    situ_status status = ask(self, &question, area, &reply, error);
    if (status == SITU_OK)
        status = variable_unpack(area->bytes, reply.count, memory, out, error);
    areas_give_back(area);
    SITU_TRY(status);
    return out->refusal ? SITU_OK : adopt(self, out, &reply.layout, error);
}

static situ_status fetch_run(hdf5_dataset *self, shared_area *area, situ_error *error)
{
    hdf5_question question = question_for(self, HDF5_FETCH, self->name);
    question.request.first = area->first;
    question.request.count = area->count;
    question.request.layout = self->layout;
    hdf5_reply reply;
    situ_status status = ask(self, &question, area, &reply, error);
    if (status == SITU_OK && (!reply.count || reply.count > area->count))
        status = refuse_reply(error);
    for (size_t i = 0; status == SITU_OK && i < reply.count; i++)
        if ((uint64_t)reply.pieces[i].offset + reply.pieces[i].size_bytes > area->place.size_bytes)
            status = refuse_reply(error);
    areas_publish(area, reply.pieces, status == SITU_OK ? reply.count : 0);
    return status;
}

/* The caller gives the area back. */
static situ_status find_chunk(hdf5_dataset *self, uint64_t index, shared_area **out, situ_error *error)
{
    if (!self->chunk_bytes)
        return situ_fail(error, SITU_LIMIT, "a chunk of it is past the limit of %d bytes", MOST_CHUNK_BYTES);
    uint64_t most = (self->layout.is_decoded_by_child ? DECODED_RUN_BYTES : RUN_BYTES) / self->chunk_bytes;
    most = most < 1 ? 1 : most > HDF5_MOST_PIECES ? HDF5_MOST_PIECES : most;
    bool is_new;
    SITU_TRY(areas_find(self->selection, index, most, out, &is_new, error));
    situ_status status = is_new ? fetch_run(self, *out, error) : SITU_OK;
    if (status != SITU_OK)
        areas_give_back(*out);
    return status;
}

static void repeat(const uint8_t *element, size_t element_bytes, uint8_t *to, size_t to_bytes)
{
    if (to_bytes)
        memcpy(to, element, element_bytes);
    for (size_t done = element_bytes; done < to_bytes; done *= 2)
        memcpy(to + done, to, done < to_bytes - done ? done : to_bytes - done);
}

/* Gives a part of the chunk. Of one that is still as it was stored, that must be the whole. */
static situ_status unpack(const hdf5_dataset *self, const shared_area *area, uint64_t index, size_t offset,
                          chunk_workspace *room, uint8_t *to, size_t to_bytes, situ_error *error)
{
    const hdf5_piece *piece = &area->pieces[index - area->first];
    const uint8_t *from = area->bytes + piece->offset;
    if (piece->kind == PIECE_FILL && piece->size_bytes == self->layout.element_bytes) {
        repeat(from, piece->size_bytes, to, to_bytes);
        return SITU_OK;
    }
    if (piece->kind == PIECE_DECODED && piece->size_bytes == self->chunk_bytes) {
        memcpy(to, from + offset, to_bytes);
        return SITU_OK;
    }
    if (piece->kind != PIECE_STORED || to_bytes != self->chunk_bytes)
        return refuse_reply(error);
    codec chain[HDF5_MOST_FILTERS];
    size_t count = 0;
    for (size_t i = 0; i < self->layout.codec_count; i++)
        if (!(piece->skipped_codecs >> i & 1))
            chain[count++] = self->layout.codecs[i];
    return codecs_decode(chain, count, from, piece->size_bytes, room, to, to_bytes, error);
}

static situ_status read_part(hdf5_dataset *self, uint64_t index, size_t offset, chunk_workspace *room,
                             uint8_t *to, size_t to_bytes, situ_error *error)
{
    shared_area *area;
    SITU_TRY(find_chunk(self, index, &area, error));
    situ_status status = unpack(self, area, index, offset, room, to, to_bytes, error);
    areas_give_back(area);
    return status;
}

/* What a chunk has past the written extent is not defined, though NetCDF's dimension may go on. */
static void fill_unwritten(const hdf5_dataset *self, const uint64_t *place, uint8_t *chunk)
{
    const hdf5_layout *layout = &self->layout;
    for (size_t i = 0; i < layout->rank; i++) {
        if (layout->written[i] >= layout->shape[i])
            continue;
        size_t step_bytes = layout->element_bytes;
        for (size_t inner = i + 1; inner < layout->rank; inner++)
            step_bytes *= layout->chunk[inner];
        uint64_t start = place[i] * layout->chunk[i];
        uint64_t kept = layout->written[i] > start ? layout->written[i] - start : 0;
        if (kept >= layout->chunk[i])
            continue;
        size_t block_bytes = step_bytes * layout->chunk[i], kept_bytes = step_bytes * kept;
        for (size_t block = 0; block < self->chunk_bytes; block += block_bytes)
            repeat(layout->unwritten, layout->element_bytes, chunk + block + kept_bytes,
                   block_bytes - kept_bytes);
    }
}

static situ_status read_chunk(dataset *base, const uint64_t *place, chunk_workspace *room, uint8_t *to,
                              situ_error *error)
{
    hdf5_dataset *self = (hdf5_dataset *)base;
    uint64_t index = 0;
    for (size_t i = 0; i < self->layout.rank; i++)
        index = index * hdf5_chunks_along(&self->layout, i) + place[i];
    SITU_TRY(read_part(self, index, 0, room, to, self->chunk_bytes, error));
    fill_unwritten(self, place, to);
    return SITU_OK;
}

static situ_status read_run(dataset *base, uint64_t first, size_t count, chunk_workspace *room, uint8_t *to,
                            situ_error *error)
{
    hdf5_dataset *self = (hdf5_dataset *)base;
    uint64_t offset = first * self->layout.element_bytes;
    size_t size_bytes = count * self->layout.element_bytes;
    if (self->layout.is_in_place || !count)
        return dataset_read_exactly(self->descriptor, self->layout.offset + offset, to, size_bytes, error);
    return read_part(self, 0, offset, room, to, size_bytes, error);
}

static void release(hdf5_dataset *self)
{
    hdf5_pool_close_file(self->number, self->asked);
    areas_forget(self->selection);
    free(self->name);
    free(self->path);
    free(self);
}

static void close_dataset(dataset *base)
{
    close(((hdf5_dataset *)base)->descriptor);
    release((hdf5_dataset *)base);
}

/* The signature is at the start, or after a user block of 512 bytes, or 1024, and so on. */
bool hdf5_recognises(const dataset_file *file)
{
    static const uint8_t signature[] = {0x89, 'H', 'D', 'F', '\r', '\n', 0x1a, '\n'};
    uint8_t found[sizeof signature];
    if (file->start_bytes >= sizeof signature && memcmp(file->start, signature, sizeof signature) == 0)
        return true;
    for (uint64_t offset = 512; offset < file->size_bytes; offset *= 2)
        if (pread(file->descriptor, found, sizeof found, (off_t)offset) == sizeof found &&
            memcmp(found, signature, sizeof signature) == 0)
            return true;
    return false;
}

static char *absolute_path(const char *path)
{
    char folder[PATH_MAX], *joined;
    if (*path == '/' || !getcwd(folder, sizeof folder))
        return strdup(path);
    return asprintf(&joined, "%s/%s", folder, path) < 0 ? NULL : joined;
}

static situ_status open_in_child(hdf5_dataset *self, situ_error *error)
{
    shared_area *area;
    SITU_TRY(areas_take(&area, error));
    hdf5_question question = question_for(self, HDF5_OPEN, "");
    hdf5_reply reply;
    situ_status status = ask(self, &question, area, &reply, error);
    areas_give_back(area);
    SITU_TRY(status);
    self->base.format = reply.is_netcdf ? "NetCDF-4" : "HDF5";
    return SITU_OK;
}

situ_status hdf5_open(const dataset_file *file, dataset **out, situ_error *error)
{
    static const dataset_operations operations = {.list = list,
                                                  .select = select_variable,
                                                  .read_chunk = read_chunk,
                                                  .read_run = read_run,
                                                  .close = close_dataset};
    hdf5_dataset *self = malloc(sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    *self = (hdf5_dataset){.base.operations = &operations,
                           .number = ++last_number,
                           .descriptor = file->descriptor,
                           .path = absolute_path(file->path)};
    situ_status status = self->path ? open_in_child(self, error) : situ_fail_memory(error);
    if (status != SITU_OK) {
        release(self);
        return status;
    }
    *out = &self->base;
    return SITU_OK;
}
