#include "formats/zarr/chunks.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "formats/zarr/filters.h"

enum { KEY_BYTES = 2 + 21 * ARRAY_MAX_RANK };

static void write_key(const zarr_layout *layout, const uint64_t *place, char key[KEY_BYTES])
{
    char *next = stpcpy(key, layout->key_has_prefix ? "c" : layout->rank ? "" : "0");
    for (size_t i = 0; i < layout->rank; i++) {
        if (next != key)
            *next++ = layout->key_separator;
        next += sprintf(next, "%" PRIu64, layout->is_sharded ? place[i] / layout->shard.chunks[i] : place[i]);
    }
}

static void fill(const zarr_array *array, uint8_t *to)
{
    element_encode(array->layout.form, array->layout.fill_bits, to);
    for (size_t done = array->layout.form.size_bytes; done < array->chunk_bytes; done *= 2)
        memcpy(to + done, to, done < array->chunk_bytes - done ? done : array->chunk_bytes - done);
}

static situ_status decode_extent(const zarr_array *array, int descriptor, zarr_extent extent,
                                 chunk_workspace *room, uint8_t *to, situ_error *error)
{
    const zarr_layout *layout = &array->layout;
    if (!layout->chain_count && extent.size_bytes == array->chunk_bytes)
        return dataset_read_exactly(descriptor, extent.offset, to, array->chunk_bytes, error);
    if (extent.size_bytes > codecs_most_encoded_bytes(array->chunk_bytes))
        return situ_fail(error, SITU_INVALID,
                         "it is too long: it stores %" PRIu64 " bytes for a chunk of %zu", extent.size_bytes,
                         array->chunk_bytes);
    byte_buffer *stored = &room->stages[0];
    if (!vector_reserve(stored, extent.size_bytes))
        return situ_fail_memory(error);
    SITU_TRY(dataset_read_exactly(descriptor, extent.offset, stored->items, extent.size_bytes, error));
    return codecs_decode(layout->chain, layout->chain_count, stored->items, extent.size_bytes, room, to,
                         array->chunk_bytes, error);
}

situ_status zarr_chunk_decode(zarr_array *array, const zarr_file *file, const uint64_t *place,
                              chunk_workspace *room, uint8_t *to, situ_error *error)
{
    zarr_extent extent = {.size_bytes = (uint64_t)file->facts.st_size};
    if (array->layout.is_sharded)
        SITU_TRY(zarr_shard_find(&array->layout, &array->checked, file, place, &extent, error));
    if (extent.is_absent) {
        fill(array, to);
        return SITU_OK;
    }
    SITU_TRY(decode_extent(array, file->descriptor, extent, room, to, error));
    return zarr_filters_undo(&array->layout, to, array->chunk_bytes, &room->stages[0], error);
}

/* An array that was removed after it was opened must not read as fill values. */
static situ_status read_absent(const zarr_array *array, int root, const char *folder, uint8_t *to,
                               situ_error *error)
{
    if (!zarr_file_may_exist(root, folder, zarr_array_file(array->layout.version)))
        return situ_fail(error, SITU_UNAVAILABLE, "the array has been removed");
    fill(array, to);
    return SITU_OK;
}

situ_status zarr_chunk_read(zarr_array *array, int root, const char *folder, const uint64_t *place,
                            chunk_workspace *room, uint8_t *to, situ_error *error)
{
    char key[KEY_BYTES], path[PATH_MAX + KEY_BYTES];
    write_key(&array->layout, place, key);
    snprintf(path, sizeof path, "%s%s", folder, key);
    zarr_file file;
    situ_status status = zarr_file_open(root, path, &file, error);
    if (status == SITU_OK) {
        status = zarr_chunk_decode(array, &file, place, room, to, error);
        close(file.descriptor);
    } else if (status == SITU_NOT_FOUND) {
        status = read_absent(array, root, folder, to, error);
    }
    return status == SITU_OK
               ? SITU_OK
               : situ_error_prefix(error, "%s %.300s", array->layout.is_sharded ? "shard" : "chunk", path);
}
