/*
 * An index has an offset and a size for each chunk, and then perhaps a checksum. It is read whole only once,
 * to verify that. Each chunk then reads just its own entry, so no index is kept in memory, and chunks cost
 * the same in any order.
 */
#include "formats/zarr/shards.h"

#include <inttypes.h>
#include <string.h>

#include "formats/codecs/checksums.h"

enum { ENTRY_BYTES = 16, MOST_CHECKED_SHARDS = 1 << 16 };

void zarr_checked_shards_clear(zarr_checked_shards *checked)
{
    table_release(&checked->files);
    checked->count = 0;
}

static situ_status verify_index(int descriptor, uint64_t offset, size_t entries_bytes, situ_error *error)
{
    uint8_t *index = malloc(entries_bytes + CHECKSUM_BYTES);
    if (!index)
        return situ_fail_memory(error);
    situ_status status =
        dataset_read_exactly(descriptor, offset, index, entries_bytes + CHECKSUM_BYTES, error);
    if (status == SITU_OK) {
        uint32_t stored;
        memcpy(&stored, index + entries_bytes, sizeof stored);
        status = verify_crc32c(index, entries_bytes, stored, error);
    }
    free(index);
    return status == SITU_OK ? SITU_OK : situ_error_prefix(error, "the shard's index");
}

/* The lock is held while it verifies, so that threads that start on one shard do not each read its index. */
static situ_status verify_index_once(zarr_checked_shards *checked, const zarr_file *file, uint64_t offset,
                                     size_t entries_bytes, situ_error *error)
{
    const struct stat *facts = &file->facts;
    const uint64_t key[] = {facts->st_dev, facts->st_ino, (uint64_t)facts->st_size,
                            (uint64_t)facts->st_mtim.tv_sec, (uint64_t)facts->st_mtim.tv_nsec};
    situ_status status = SITU_OK;
    pthread_mutex_lock(&checked->lock);
    if (!table_get(&checked->files, key, sizeof key)) {
        if (checked->count == MOST_CHECKED_SHARDS)
            zarr_checked_shards_clear(checked);
        status = verify_index(file->descriptor, offset, entries_bytes, error);
        checked->count += status == SITU_OK && table_put(&checked->files, key, sizeof key, checked);
    }
    pthread_mutex_unlock(&checked->lock);
    return status;
}

static uint64_t entry_number(const zarr_layout *layout, const uint64_t *place)
{
    uint64_t number = 0;
    for (size_t i = 0; i < layout->rank; i++) {
        size_t dimension = layout->shard.order.of[i];
        number =
            number * layout->shard.chunks[dimension] + place[dimension] % layout->shard.chunks[dimension];
    }
    return number;
}

situ_status zarr_shard_find(const zarr_layout *layout, zarr_checked_shards *checked, const zarr_file *file,
                            const uint64_t *place, zarr_extent *out, situ_error *error)
{
    const zarr_shard_layout *shard = &layout->shard;
    uint64_t file_bytes = (uint64_t)file->facts.st_size, entries_bytes = shard->chunk_count * ENTRY_BYTES;
    uint64_t index_bytes = entries_bytes + (shard->index_has_checksum ? CHECKSUM_BYTES : 0);
    if (file_bytes < index_bytes)
        return situ_fail(error, SITU_INVALID,
                         "it is cut short: it has %" PRIu64 " bytes, and the shard's index needs %" PRIu64,
                         file_bytes, index_bytes);
    uint64_t index_offset = shard->index_is_first ? 0 : file_bytes - index_bytes;
    if (shard->index_has_checksum)
        SITU_TRY(verify_index_once(checked, file, index_offset, entries_bytes, error));
    uint8_t entry[ENTRY_BYTES];
    SITU_TRY(dataset_read_exactly(file->descriptor, index_offset + entry_number(layout, place) * ENTRY_BYTES,
                                  entry, sizeof entry, error));
    element_form form = {FORM_UNSIGNED, 8, shard->index_is_big_endian};
    uint64_t offset = element_decode(form, entry), size_bytes = element_decode(form, entry + 8);
    *out = (zarr_extent){offset == UINT64_MAX && size_bytes == UINT64_MAX, offset, size_bytes};
    uint64_t start = shard->index_is_first ? index_bytes : 0, end = start + file_bytes - index_bytes;
    if (out->is_absent || (offset >= start && offset <= end && size_bytes <= end - offset))
        return SITU_OK;
    return situ_fail(error, SITU_INVALID,
                     "it is cut short or corrupt: the shard's index has a chunk of %" PRIu64
                     " bytes at byte %" PRIu64 ", outside its data",
                     size_bytes, offset);
}
