/* The stored bytes of an array, by which arrays are told to overlap. */
#ifndef SITU_RUNTIME_ARRAYS_FILES_EXTENTS_H
#define SITU_RUNTIME_ARRAYS_FILES_EXTENTS_H

#include "runtime/arrays/files/file_parts.h"

typedef struct {
    file_identity file;
    uint64_t start, end; /* in the file */
} array_extent;

/* Sorted by file. None is empty. */
typedef VECTOR(array_extent) extent_list;

situ_status extents_list(const file_part_list *parts, extent_list *out, situ_error *error);

/* The one in that file, or NULL. */
const array_extent *extents_find(const extent_list *all, file_identity file);

/* Whether two shards are one file. */
bool extents_repeat(const extent_list *all);
bool extents_overlap(const extent_list *one, const extent_list *other);

#endif
