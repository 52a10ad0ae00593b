#include "arrays/extents.h"

#include <string.h>

static int compare_files(const void *one, const void *other)
{
    return memcmp(&((const array_extent *)one)->file, &((const array_extent *)other)->file,
                  sizeof(file_identity));
}

situ_status extents_list(const part_list *parts, extent_list *out, situ_error *error)
{
    VECTOR_EACH (part, parts) {
        uint64_t size_bytes = part->end - (part == parts->items ? 0 : part[-1].end);
        array_extent extent = {part->file->handle->identity, part->offset, part->offset + size_bytes};
        if (size_bytes && !vector_push(out, extent))
            return situ_fail_memory(error);
    }
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, compare_files);
    return SITU_OK;
}

/* Extents of one array in one file are equal, since its shards are all read in the same way. */
bool extents_overlap(const extent_list *one, const extent_list *other)
{
    if (one->count > other->count)
        return extents_overlap(other, one);
    VECTOR_EACH (extent, one) {
        const array_extent *found =
            bsearch(extent, other->items, other->count, sizeof *extent, compare_files);
        if (found && found->start < extent->end && extent->start < found->end)
            return true;
    }
    return false;
}
