/* The files that hold an array's elements, or that a device decodes them into. A zeroed set has none. */
#ifndef SITU_RUNTIME_ARRAYS_FILES_FILE_SET_H
#define SITU_RUNTIME_ARRAYS_FILES_FILE_SET_H

#include "formats/source/variable.h"
#include "runtime/arrays/files/extents.h"

typedef struct {
    file_part_list parts;         /* in the order of the elements */
    extent_list extents;          /* the same bytes, sorted by file */
    const char *read_only_reason; /* or NULL */
    const variable *description;  /* of the first decoded file; NULL if all are used in place */
    arena memory;
} file_set;

static inline void file_set_close(file_set *files)
{
    parts_close(&files->parts);
    vector_release(&files->extents);
    arena_release(&files->memory);
}

#endif
