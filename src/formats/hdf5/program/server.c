#include "formats/hdf5/program/server.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "formats/hdf5/program/chunks.h"
#include "formats/hdf5/program/driver.h"
#include "formats/hdf5/program/names.h"

/* Each takes more than half a megabyte in the library. */
enum { MOST_FILES = 32 };

typedef struct {
    uint64_t number, last_use; /* 0 if it is closed */
    hdf5_file file;
    selection chosen;
} cached_file;

typedef struct {
    hdf5_area place;
    uint8_t *bytes;
} mapped_area;

static cached_file files[MOST_FILES];
static mapped_area areas[HDF5_MOST_AREAS];
static uint64_t uses;

static void close_cached(cached_file *self)
{
    selection_close(&self->chosen);
    hdf5_file_close(&self->file);
    self->number = self->last_use = 0;
}

void server_close_file(uint64_t number)
{
    for (size_t i = 0; i < MOST_FILES; i++)
        if (files[i].number == number)
            close_cached(&files[i]);
}

static situ_status open_file(const hdf5_question *question, hdf5_file *out, situ_error *error)
{
    struct stat facts;
    if (fstat(question->descriptor, &facts) != 0)
        return situ_fail(error, SITU_UNAVAILABLE, "situ-hdf5 has too many files open");
    out->size_bytes = (uint64_t)facts.st_size;
    if (!(out->path = arena_copy(&out->memory, question->path, strlen(question->path))))
        return situ_fail_memory(error);
    if ((out->handle = driver_open(out->path, question->descriptor)) < 0)
        return library_fail(error, "its HDF5 header");
    return dimensions_detect_netcdf(out, error);
}

static situ_status find_file(const hdf5_question *question, cached_file **out, situ_error *error)
{
    cached_file *self = files;
    for (cached_file *next = files; next < files + MOST_FILES && self->number != question->request.file;
         next++)
        if (next->number == question->request.file || next->last_use < self->last_use)
            self = next;
    if (self->number != question->request.file) {
        close_cached(self);
        SITU_TRY(open_file(question, &self->file, error));
    }
    self->number = question->request.file;
    self->last_use = ++uses;
    *out = self;
    return SITU_OK;
}

static situ_status map_area(const hdf5_area *place, uint8_t **out, situ_error *error)
{
    mapped_area *self = &areas[place->number];
    if (!self->bytes || self->place.offset != place->offset) {
        void *bytes = mmap(NULL, place->size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, HDF5_SHARED_MEMORY,
                           (off_t)place->offset);
        if (bytes == MAP_FAILED)
            return situ_fail(error, SITU_UNAVAILABLE, "situ-hdf5 cannot share memory: %s", strerror(errno));
        if (self->bytes)
            munmap(self->bytes, self->place.size_bytes);
        *self = (mapped_area){*place, bytes};
    }
    *out = self->bytes;
    return SITU_OK;
}

static bool fits(const hdf5_request *request, size_t size_bytes, hdf5_reply *reply)
{
    *(size_bytes <= request->area.size_bytes ? &reply->count : &reply->wanted_bytes) = size_bytes;
    return !reply->wanted_bytes;
}

static situ_status list(cached_file *self, const hdf5_request *request, uint8_t *area, hdf5_reply *reply,
                        situ_error *error)
{
    SITU_TRY(names_list(&self->file, error));
    size_t size_bytes = 0;
    VECTOR_EACH (name, &self->file.names)
        size_bytes += strlen(*name) + 1;
    if (fits(request, size_bytes, reply))
        VECTOR_EACH (name, &self->file.names)
            area = mempcpy(area, *name, strlen(*name) + 1);
    return SITU_OK;
}

static situ_status choose(cached_file *self, const char *name, situ_error *error)
{
    selection_close(&self->chosen);
    situ_status status = selection_open(&self->file, name, &self->chosen, error);
    if (status != SITU_OK)
        selection_close(&self->chosen);
    return status;
}

static situ_status select_variable(cached_file *self, const hdf5_question *question, uint8_t *area,
                                   hdf5_reply *reply, situ_error *error)
{
    if (question->request.was_listed)
        SITU_TRY(names_list(&self->file, error));
    SITU_TRY(choose(self, question->name, error));
    variable *described = &self->chosen.described;
    if (table_get(&self->file.coordinates, described->name, strlen(described->name)))
        described->is_coordinate = true;
    uint8_t *bytes;
    size_t size_bytes;
    SITU_TRY(variable_pack(described, &bytes, &size_bytes, error));
    if (fits(&question->request, size_bytes, reply))
        memcpy(area, bytes, size_bytes);
    free(bytes);
    reply->layout = self->chosen.layout;
    return SITU_OK;
}

static situ_status fetch(cached_file *self, const hdf5_question *question, uint8_t *area, hdf5_reply *reply,
                         situ_error *error)
{
    const variable *described = &self->chosen.described;
    if (!described->name || strcmp(described->name, question->name) != 0)
        SITU_TRY(choose(self, question->name, error));
    if (described->refusal)
        return situ_fail(error, SITU_INVALID, "it has changed since it was opened: %s", described->refusal);
    if (memcmp(&self->chosen.layout, &question->request.layout, sizeof(hdf5_layout)) != 0)
        return situ_fail(error, SITU_INVALID, "it has changed since it was opened");
    SITU_TRY(selection_trim(&self->file, &self->chosen, error));
    return chunks_fetch(&self->chosen, &question->request, area, reply, error);
}

situ_status server_answer(const hdf5_question *question, hdf5_reply *reply, situ_error *error)
{
    cached_file *self;
    uint8_t *area;
    driver_begin(question->request.file);
    SITU_TRY(map_area(&question->request.area, &area, error));
    SITU_TRY(find_file(question, &self, error));
    switch (question->request.action) {
    case HDF5_LIST:
        return list(self, &question->request, area, reply, error);
    case HDF5_SELECT:
        return select_variable(self, question, area, reply, error);
    case HDF5_FETCH:
        return fetch(self, question, area, reply, error);
    default:
        reply->is_netcdf = self->file.is_netcdf;
        return SITU_OK;
    }
}
