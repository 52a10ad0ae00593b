/* A part is a run of an array's elements in one file. An array in files has one, or one for each shard. */
#ifndef SITU_RUNTIME_ARRAYS_FILES_FILE_PARTS_H
#define SITU_RUNTIME_ARRAYS_FILES_FILE_PARTS_H

#include "base/vector.h"
#include "cache/transport.h"
#include "formats/elements/shape.h"
#include "runtime/arrays/files/file.h"

typedef struct {
    array_file *file;
    uint64_t offset; /* of its first element in the file */
    uint64_t row_count;
    uint64_t end; /* of its elements among the array's bytes */
} file_part;

typedef VECTOR(file_part) file_part_list;

/* Of a part's elements among the array's bytes. */
static inline uint64_t parts_start(const file_part_list *parts, const file_part *part)
{
    return part == parts->items ? 0 : part[-1].end;
}

static inline uint64_t parts_size_bytes(const file_part_list *parts)
{
    return parts->count ? parts->items[parts->count - 1].end : 0;
}

/* The part that has that byte of the array. */
const file_part *parts_find(const file_part_list *parts, uint64_t offset);

/*
 * Adds a file with elements of that shape, and grows the whole shape. From here on the list owns the file,
 * and a shard names itself in errors.
 */
situ_status parts_append(file_part_list *parts, array_shape *whole, array_file *file, uint64_t offset,
                         const array_shape *shape, situ_error *error);
void parts_close(file_part_list *parts);

/* Whether they are the same bytes of the same files, in the same order. */
bool parts_are_same(const file_part_list *one, const file_part_list *other);

/* One message for each file that the request touches. */
situ_status parts_move(const file_part_list *parts, const cache_request *request, situ_error *error);

#endif
