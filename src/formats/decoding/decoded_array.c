/*
 * Each file's header is read when the array is opened, on all cores, because any may have another number of
 * rows, other chunks or another scale. The first is read before the rest, which must agree with it.
 */
#include "formats/decoding/decoded_array.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <xxhash.h>

#include "formats/decoding/buffers.h"
#include "formats/decoding/file_pattern.h"

typedef struct {
    decoded_array *array;
    const decoding_request *request;
} array_opener;

static pthread_once_t pool_made = PTHREAD_ONCE_INIT;
static workers *pool;
static _Atomic size_t open_count;

static void make_pool(void)
{
    pool = workers_create(0);
}

/* Such as "hours since 2001-03-01", or NULL. */
static const char *time_units(const variable *source)
{
    const attribute *units = variable_attribute(source, "units");
    if (!units || units->kind != ATTRIBUTE_TEXTS || units->count != 1)
        return NULL;
    const char *text = *(const char *const *)units->values;
    return strstr(text, " since ") ? text : NULL;
}

static bool has_dimensions_in_other_order(const variable *first, const variable *other)
{
    for (size_t i = 0; first->dimension_names && other->dimension_names && i < first->shape.rank; i++) {
        const char *name = other->dimension_names[i];
        for (size_t j = 0; *name && strcmp(name, first->dimension_names[i]) != 0 && j < first->shape.rank;
             j++)
            if (strcmp(name, first->dimension_names[j]) == 0)
                return true;
    }
    return false;
}

static situ_status check_agreement(const array_opener *self, const variable *other, situ_error *error)
{
    const variable *first = &self->array->description;
    const char *first_path = self->array->files->path;
    size_t free_count = self->request->join == JOIN_CONCATENATE;
    if (other->shape.rank != first->shape.rank ||
        memcmp(other->shape.dimensions + free_count, first->shape.dimensions + free_count,
               (first->shape.rank - free_count) * sizeof(uint64_t)) != 0)
        return situ_fail(error, SITU_INVALID, "its shape [%s] disagrees with the shape [%s] of %s",
                         shape_describe(other->shape.dimensions, other->shape.rank).text,
                         shape_describe(first->shape.dimensions, first->shape.rank).text, first_path);
    if (has_dimensions_in_other_order(first, other))
        return situ_fail(error, SITU_INVALID, "its dimensions are in another order than in %s", first_path);
    const char *units = time_units(other), *first_units = time_units(first);
    if (units && first_units && strcmp(units, first_units) != 0 && !self->request->is_stored)
        return situ_fail(error, SITU_INVALID, "its units are '%.80s', but those of %s are '%.80s'", units,
                         first_path, first_units);
    return SITU_OK;
}

static situ_status open_later_file(void *context, size_t item, situ_error *error)
{
    const array_opener *self = context;
    member_file *file = &self->array->files[item + 1];
    arena memory = {0};
    variable found;
    situ_status status = member_file_open(file, self->request, &memory, &found, error);
    if (status == SITU_OK)
        status = check_agreement(self, &found, error);
    arena_release(&memory);
    return status == SITU_OK ? SITU_OK : situ_error_prefix(error, "%s", file->path);
}

static situ_status open_first_file(decoded_array *self, const decoding_request *request, situ_error *error)
{
    SITU_TRY(member_file_open(self->files, request, &self->memory, &self->description, error));
    if (request->join == JOIN_CONCATENATE && self->description.shape.rank == 0)
        return situ_fail(error, SITU_INVALID, "it has no dimension to be joined along; use stack");
    return shape_check_rank(self->description.shape.rank + (request->join == JOIN_STACK), error);
}

static situ_status open_files(decoded_array *self, const decoding_request *request, situ_error *error)
{
    if (open_first_file(self, request, error) != SITU_OK)
        return self->is_joined ? situ_error_prefix(error, "%s", self->files->path) : error->status;
    for (size_t i = 0; i < self->file_count && *self->description.name; i++)
        self->files[i].variable = self->description.name;
    return workers_try(self->pool, self->file_count - 1, open_later_file, &(array_opener){self, request},
                       error);
}

static situ_status name_files(decoded_array *self, const char *path, const char *name, name_list *paths,
                              situ_error *error)
{
    const char *kept_path = self->path = arena_copy(&self->memory, path, strlen(path));
    const char *kept_name = name ? arena_copy(&self->memory, name, strlen(name)) : NULL;
    if (!kept_path || (name && !kept_name) || (!self->is_joined && !vector_push(paths, kept_path)))
        return situ_fail_memory(error);
    if (self->is_joined)
        SITU_TRY(file_pattern_expand(path, &self->memory, paths, error));
    if (!(self->files = ARENA_NEW(&self->memory, member_file, paths->count)))
        return situ_fail_memory(error);
    VECTOR_EACH (each, paths)
        self->files[self->file_count++] = (member_file){.path = *each, .variable = kept_name};
    return SITU_OK;
}

static situ_status add_first_dimension(decoded_array *self, situ_error *error)
{
    variable *whole = &self->description;
    size_t rank = whole->shape.rank++;
    memmove(whole->shape.dimensions + 1, whole->shape.dimensions, rank * sizeof(uint64_t));
    memmove(whole->chunk + 1, whole->chunk, rank * sizeof(uint64_t));
    whole->shape.dimensions[0] = self->file_count;
    whole->chunk[0] = 1;
    if (!whole->dimension_names)
        return SITU_OK;
    const char **names = ARENA_NEW(&self->memory, const char *, rank + 1);
    if (!names)
        return situ_fail_memory(error);
    names[0] = "";
    memcpy((void *)(names + 1), (const void *)whole->dimension_names, rank * sizeof *names);
    whole->dimension_names = names;
    return SITU_OK;
}

static situ_status join(decoded_array *self, const decoding_request *request, situ_error *error)
{
    array_shape *shape = &self->description.shape;
    for (member_file *file = self->files + 1; file < self->files + self->file_count; file++) {
        file->first_element = file[-1].first_element + file[-1].length;
        file->first_chunk = file[-1].first_chunk + file[-1].chunk_count;
        if (request->join == JOIN_CONCATENATE &&
            __builtin_add_overflow(shape->dimensions[0], file->dimensions[0], &shape->dimensions[0]))
            return situ_fail(error, SITU_LIMIT, "its files have too many rows");
    }
    if (request->join == JOIN_STACK)
        SITU_TRY(add_first_dimension(self, error));
    shape->form = element_native_form(request->type);
    return shape_measure(shape, error);
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return XXH3_64bits_withSeed(&value, sizeof value, hash);
}

/* Machines that share a file system agree in all but the device. */
static void make_stamp(decoded_array *self, const decoding_request *request)
{
    file_stamp *all = &self->stamp;
    all->inode = XXH3_64bits(self->description.name, strlen(self->description.name));
    all->inode = mix(mix(mix(all->inode, request->type), request->join), request->is_stored);
    for (const member_file *file = self->files; file < self->files + self->file_count; file++) {
        all->device = mix(all->device, file->stamp.device);
        all->inode = mix(mix(mix(all->inode, file->stamp.inode), file->stamp.written_nanos), file->length);
        if (file->stamp.written_nanos > all->written_nanos)
            all->written_nanos = file->stamp.written_nanos;
    }
}

situ_status decoded_array_open(const char *path, const decoding_request *request, decoded_array **out,
                               situ_error *error)
{
    pthread_once(&pool_made, make_pool);
    decoded_array *self = pool ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return situ_fail_memory(error);
    open_count++;
    self->pool = pool;
    self->is_joined = request->join != JOIN_NONE;
    name_list paths = {0};
    situ_status status = name_files(self, path, request->variable, &paths, error);
    vector_release(&paths);
    if (status == SITU_OK)
        status = open_files(self, request, error);
    if (status == SITU_OK)
        status = join(self, request, error);
    if (status != SITU_OK) {
        decoded_array_close(self);
        return status;
    }
    make_stamp(self, request);
    chunk_cache_set_limits(request->limits);
    *out = self;
    return SITU_OK;
}

void decoded_array_close(decoded_array *self)
{
    chunk_cache_forget(&self->chunks);
    for (size_t i = 0; i < self->file_count; i++)
        member_file_close(&self->files[i]);
    arena_release(&self->memory);
    free(self);
    if (--open_count == 0)
        buffers_release();
}
