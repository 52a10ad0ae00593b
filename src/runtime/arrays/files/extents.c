#include "runtime/arrays/files/extents.h"

#include <string.h>

static int compare_files(const void *one, const void *other)
{
    return memcmp(&((const array_extent *)one)->file, &((const array_extent *)other)->file,
                  sizeof(file_identity));
}

situ_status extents_list(const file_part_list *parts, extent_list *out, situ_error *error)
{
    VECTOR_EACH (part, parts) {
        uint64_t size_bytes = part->end - parts_start(parts, part);
        array_extent extent = {part->file->handle->identity, part->offset, part->offset + size_bytes};
        if (size_bytes && !vector_push(out, extent))
            return situ_fail_memory(error);
    }
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, compare_files);
    return SITU_OK;
}

const array_extent *extents_find(const extent_list *all, file_identity file)
{
    array_extent key = {.file = file};
    return all->count ? bsearch(&key, all->items, all->count, sizeof key, compare_files) : NULL;
}

bool extents_repeat(const extent_list *all)
{
    for (size_t i = 1; i < all->count; i++)
        if (compare_files(&all->items[i - 1], &all->items[i]) == 0)
            return true;
    return false;
}

/* Extents of one array in one file are equal, since its shards are all read in the same way. */
bool extents_overlap(const extent_list *one, const extent_list *other)
{
    if (one->count > other->count)
        return extents_overlap(other, one);
    VECTOR_EACH (extent, one) {
        const array_extent *found = extents_find(other, extent->file);
        if (found && found->start < extent->end && extent->start < found->end)
            return true;
    }
    return false;
}
