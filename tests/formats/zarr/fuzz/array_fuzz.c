/* The input is an array's metadata with its attributes in it, a zero byte, and the file of a chunk or a
 * shard. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "formats/zarr/chunks.h"
#include "formats/zarr/metadata.h"

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size_bytes);

static void read_chunks(zarr_array *array, const uint8_t *stored, size_t size_bytes)
{
    zarr_file file = {.descriptor = memfd_create("chunk", 0)};
    if (write(file.descriptor, stored, size_bytes) < 0 || fstat(file.descriptor, &file.facts) != 0)
        abort();
    chunk_workspace room = {0};
    uint8_t *to = malloc(array->chunk_bytes);
    situ_error error;
    for (uint64_t i = 0; i < (array->layout.is_sharded ? 4 : 1); i++)
        zarr_chunk_decode(array, &file, (uint64_t[ARRAY_MAX_RANK]){i / 2, i % 2}, &room, to, &error);
    free(to);
    chunk_workspace_release(&room);
    zarr_checked_shards_clear(&array->checked);
    close(file.descriptor);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size_bytes)
{
    enum { MOST_FUZZED_CHUNK_BYTES = 1 << 16 };
    size_t text_bytes = strnlen((const char *)input, size_bytes),
           skipped = text_bytes + (text_bytes < size_bytes);
    json_t *metadata;
    situ_error error;
    if (zarr_json_parse((const char *)input, text_bytes, &metadata, &error) != SITU_OK)
        return 0;
    arena memory = {0};
    variable found;
    zarr_array array = {.checked = ZARR_NO_CHECKED_SHARDS};
    if (zarr_metadata_read(json_object_get(metadata, "dtype") ? 2 : 3, metadata,
                           json_object_get(metadata, "attributes"), &memory, &found, &array.layout,
                           &error) == SITU_OK &&
        !found.refusal && variable_chunk_bytes(&found, &array.chunk_bytes, &error) == SITU_OK &&
        array.chunk_bytes <= MOST_FUZZED_CHUNK_BYTES)
        read_chunks(&array, input + skipped, size_bytes - skipped);
    arena_release(&memory);
    json_decref(metadata);
    return 0;
}
