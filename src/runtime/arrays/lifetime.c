/*
 * Outside stores/, only this file knows the kinds of store. It chooses one for each array:
 *
 *                      cpus and nodes      DPUs
 *     allocated        heap_store          heap_store
 *     one file         file_store          loaded_store over a file_store
 *     decoded files    decoded_store       loaded_store over a decoded_store
 *     shard files      shard_file_store    loaded_store over a file_store
 */
#include "runtime/arrays/lifetime.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "device/files/shard_pattern.h"
#include "runtime/arrays/array_state.h"
#include "runtime/arrays/consistency.h"
#include "runtime/arrays/decoding_tally.h"
#include "runtime/arrays/files/process_exit.h"
#include "runtime/arrays/opening.h"
#include "runtime/arrays/stores/decoded_store.h"
#include "runtime/arrays/stores/file_store.h"
#include "runtime/arrays/stores/heap_store.h"
#include "runtime/arrays/stores/loaded_store.h"
#include "runtime/arrays/stores/reshaped_store.h"
#include "runtime/arrays/stores/shard_file_store.h"

static void destroy_one(const host_thread *self, resident_array *array)
{
    common_leave(&array->common);
    cache_destroy(array->own.cache);
    if (array->store && !array->original)
        decoding_tally_remove(&array->store->files);
    store_close(self, array->store);
    free(array->name);
    free(array);
}

static void destroy(const host_thread *self, resident_array *array)
{
    for (resident_array *reshaped = array->next_reshaped, *next; reshaped; reshaped = next) {
        next = reshaped->next_reshaped;
        destroy_one(self, reshaped);
    }
    destroy_one(self, array);
}

/* NULL when memory runs out. */
static char *make_name(const array_source *source)
{
    char *name = NULL;
    size_t length;
    FILE *text = open_memstream(&name, &length);
    if (!text)
        return NULL;
    fputs(element_class_name(source->type), text);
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

static bool devices_read_files(const host_thread *self)
{
    return self->session->facts.architecture != DEVICE_ARCHITECTURE_DPU;
}

static bool needs_copy(const host_thread *self, const resident_array *array)
{
    return !devices_read_files(self) && array->shape.size_bytes;
}

static situ_status store_in_files(const host_thread *self, const array_source *source, resident_array *array)
{
    file_set files = {0};
    bool has_shards = path_is_pattern(source->path) && devices_read_files(self);
    situ_status status = opening_get_files(self, source, array->draft, &array->shape, &files);
    if (status == SITU_OK)
        status = (has_shards          ? shard_file_store_create
                  : files.description ? decoded_store_create
                                      : file_store_create)(&array->shape, &files, &array->store, self->error);
    file_set_close(&files);
    return status;
}

static situ_status open_store(const host_thread *self, const array_source *source, resident_array *array)
{
    SITU_TRY(store_in_files(self, source, array));
    if (array->store->files.description && self->session->options.offload.explained_path)
        SITU_TRY(decoding_tally_add(&array->store->files, self->error));
    return needs_copy(self, array) ? loaded_store_create(array->store, NULL, &array->store, self->error)
                                   : SITU_OK;
}

/* The copy comes first, so that an array that does not fit the devices takes no disk space. */
static situ_status create_store(const host_thread *self, const array_source *source, resident_array *array)
{
    array_store *zeros = NULL;
    SITU_TRY(source_shape(source, &array->shape, self->error));
    if (needs_copy(self, array))
        SITU_TRY(heap_store_create(self, &array->shape, &zeros));
    array->was_written = array->needs_sync = true;
    situ_status status =
        draft_begin(self->session->devices, array->name, source->path, &array->draft, self->error);
    if (status == SITU_OK)
        status = store_in_files(self, source, array);
    if (status == SITU_OK && zeros)
        status = loaded_store_create(array->store, zeros, &array->store, self->error);
    if (status != SITU_OK)
        store_close(self, zeros);
    return status;
}

static situ_status make_store(const host_thread *self, const array_source *source, resident_array *array)
{
    switch (source->origin) {
    case ARRAY_ALLOCATED:
        SITU_TRY(source_shape(source, &array->shape, self->error));
        return heap_store_create(self, &array->shape, &array->store);
    case ARRAY_CREATED:
        return create_store(self, source, array);
    default:
        return open_store(self, source, array);
    }
}

static situ_status make(const host_thread *self, const array_source *source, resident_array *array)
{
    SITU_TRY(process_exit_watch(self->error));
    SITU_TRY(make_store(self, source, array));
    SITU_TRY(array_start_cache(self, array));
    return array->draft ? draft_publish(array->draft, self->error) : SITU_OK;
}

situ_status array_make(const host_thread *self, const array_source *source, resident_array **out)
{
    resident_array *array = calloc(1, sizeof *array);
    if (!array || !(array->name = make_name(source))) {
        free(array);
        return situ_fail_memory(self->error);
    }
    array->type = source->type;
    if (make(self, source, array) == SITU_OK) {
        *out = array;
        return SITU_OK;
    }
    situ_status status = situ_error_prefix(self->error, "%s", array->name);
    draft *unfinished = array->draft;
    destroy(self, array);
    if (unfinished)
        draft_discard(unfinished);
    return status;
}

situ_status array_load(const host_thread *self, resident_array *array)
{
    return store_load(self, array->store) == SITU_OK ? SITU_OK
                                                     : situ_error_prefix(self->error, "%s", array->name);
}

situ_status array_allocate(const host_thread *self, element_type type, const uint64_t *dimensions,
                           size_t rank, resident_array **out)
{
    return array_make(self, &(array_source){ARRAY_ALLOCATED, type, .dimensions = dimensions, .rank = rank},
                      out);
}

static situ_status add_reshaped(resident_array *original, const array_shape *shape, situ_error *error)
{
    resident_array *array = malloc(sizeof *array);
    if (!array)
        return situ_fail_memory(error);
    *array = (resident_array){strdup(original->name), original->type, *shape, .original = original,
                              .next_reshaped = original->next_reshaped};
    situ_status status = array->name
                             ? reshaped_store_create(original->store, &array->shape, &array->store, error)
                             : situ_fail_memory(error);
    if (status == SITU_OK)
        original->next_reshaped = array;
    else
        destroy_one(NULL, array);
    return status;
}

situ_status array_reshape(resident_array *original, const uint64_t *dimensions, size_t rank,
                          bool fortran_order, resident_array **out, situ_error *error)
{
    array_shape shape;
    SITU_TRY(shape_make(original->shape.form, dimensions, rank, &shape, error));
    shape.fortran_order = fortran_order;
    resident_array *found = original;
    while (found && !shape_equals(&found->shape, &shape))
        found = found->next_reshaped;
    if (!found)
        SITU_TRY(add_reshaped(original, &shape, error));
    *out = found ? found : original->next_reshaped;
    return SITU_OK;
}

situ_status array_close(const host_thread *self, resident_array *array)
{
    situ_status status = store_is_durable(array->store) ? array_sync(self, array) : SITU_OK;
    destroy(self, array);
    return status;
}
